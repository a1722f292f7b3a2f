import { expect, test } from "./studio.js";

const GO = "timeline go {\n  to translateX 100 over 10s\n}";

test("highlights words by their places", async ({ studio, page }) => {
  await studio.play("// é😀\ntimeline go { to alpha 0 over 1s quadOut }");
  await expect(page.locator(".word-keyword")).toHaveText(["timeline", "to", "over"]);
  await expect(page.locator(".word-ease")).toHaveText("quadOut");
  await expect(page.locator(".word-comment")).toHaveText("// é😀");
});

test("marks an error as it is typed, plays the last good version, and has the fix", async ({ studio, page }) => {
  await studio.play(GO);
  await studio.write("timeline go { /* 😀 */ to translateX 100 over 10s easeOutQuad }");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("easeOutQuad");
  await expect(studio.problems).toContainText("there is no ease called 'easeOutQuad' did you mean 'quadOut'?");
  await expect(studio.problems).toContainText("The last version without errors is playing");
  await studio.seek(5);
  await expect(studio.value("translateX")).toHaveText("50");

  await studio.button("Fix").click();
  await studio.expectText("timeline go { /* 😀 */ to translateX 100 over 10s quadOut }");
  await expect(studio.problems).toHaveText("No problems");
  await expect(studio.value("translateX")).toHaveText("75");
});

test("an edit keeps the time of what is playing", async ({ studio }) => {
  await studio.play("timeline go { to translateX 100 over 1000s }");
  await studio.seek(500);
  await studio.button("Play").click();
  await studio.write("timeline go { to translateX 200 over 2000s quadIn }");
  await expect(studio.clock).toHaveText(/^5[01]\d\.\d\d \/ 2000.00 s/);
  await expect(studio.value("translateX")).toHaveText("13");
  await expect(studio.button("Pause")).toBeVisible();
});

test("completes, indents, explains and formats", async ({ studio, page }) => {
  await studio.play("// How far it goes.\nconst reach=5\ntimeline go{step 1s}");
  await studio.editor.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\ntimeline b {\nto rotationSh", { delay: 20 });
  await page.getByRole("option", { name: /^rotationShortest/ }).click();
  await page.keyboard.insertText(" reach*1deg over 1s");
  expect(await studio.text()).toContain("timeline b {\n  to rotationShortest reach*1deg over 1s\n}");

  await page.locator(".cm-line", { hasText: "const" }).hover({ position: { x: 70, y: 10 } });
  await expect(page.locator(".cm-tooltip .about")).toContainText("How far it goes.");

  await page.keyboard.press("Shift+Alt+F");
  await expect.poll(() => studio.text()).toContain("const reach = 5\n");
  await studio.write("timeline {");
  await studio.button("Format").click();
  await expect(studio.notices).toContainText("Cannot format this file: it has syntax errors");
});

test("an edit of an imported file shows in the file that plays", async ({ studio }) => {
  await studio.drop({
    "b.tween": "const far = 10",
    "a.tween": 'import "b.tween"\ntimeline go { to translateX far over 1s }',
  });
  await expect(studio.title).toHaveText("go");
  await studio.seek(1);
  await studio.button("b.tween").click();
  await studio.write("const far = 30");
  await expect(studio.value("translateX")).toHaveText("30");

  await studio.write("const near = 30");
  await studio.problems.getByRole("button", { name: /a\.tween:2:29/ }).click();
  await expect(studio.button("a.tween")).toHaveAttribute("aria-current", "true");
});

test("makes, renames, closes and deletes files", async ({ studio, page }) => {
  await studio.button("New file").click();
  await page.getByLabel("Name", { exact: true }).fill("bloom");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("ui/menu");
  await page.keyboard.press("Enter");
  await expect(studio.title).toHaveText("go");

  await studio.menu("Files", "Rename…");
  await page.keyboard.type("door\n");
  await studio.button("Close door.tween").click();
  await expect(studio.title).toHaveText("bloom");
  await studio.menu("Files", "door.tween");
  await expect(studio.title).toHaveText("go");

  await studio.menu("Files", "Delete…");
  await studio.button("Delete").click();
  await studio.button("Close bloom.tween").click();
  await expect(studio.note).toContainText("Nothing is playing");
  await studio.button("Files").click();
  await expect(page.getByRole("menuitem", { name: /tween$/ })).toHaveText(["bloom.tween"]);
});
