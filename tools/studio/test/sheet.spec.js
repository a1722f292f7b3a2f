import { expect, test } from "./studio.js";

const HOP = "timeline hop { adjust translateY -9 over 1s }\n";
const go = (body) => `${HOP}timeline go {\n  ${body}\n  to alpha 0 over 4s\n}`;

test("has a row for each property and a bar for each statement, over the curves", async ({ studio, page }) => {
  await studio.play(`${HOP}timeline go {
    to translateX 9 over 1s after 0.5s
    step 0.25s
    label later
    run hop times 2
    emit done after 1s
  }`);
  await expect(page.locator("#sheet .name span")).toHaveText(["translateX", "translateY"]);
  const names = await page.locator("#sheet button.bar").evaluateAll((all) => all.map((it) => it.title));
  expect(names).toEqual([
    "step, 1.5 s to 1.75 s",
    "label later, at 1.75 s",
    "emit done, at 2.75 s",
    "run hop, 1.75 s to 3.75 s",
    "to, 0.5 s to 1.5 s",
  ]);
  expect((await studio.ink(page.getByLabel("Curves"))).count).toBeGreaterThan(1500);
});

test("a click selects the source, and the cursor lights its bar", async ({ studio, page }) => {
  await studio.play(go("/* 😀\u00a0*/ to scaleX 2 over 1s"));
  await studio.bar("scaleX").click();
  await studio.editor.focus();
  await expect.poll(() => page.evaluate(() => getSelection().toString())).toBe("to scaleX 2 over 1s");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await expect(studio.bar("alpha")).toHaveAttribute("aria-current", "true");
  await expect(studio.bar("scaleX")).toHaveAttribute("aria-current", "false");
});

const DRAGS = [
  ["to scaleX 2 over 1s quadOut // 1s", "scaleX", ".end", 1, "to scaleX 2 over 2s quadOut // 1s"],
  ["to scaleX 2 over 1500 ms", "scaleX", ".end", -1, "to scaleX 2 over 500 ms"],
  ["to scaleX 2 over 1s", "scaleX", ".end", -2, "to scaleX 2 over 0s"],
  ["to scaleX 2 over 1s", "scaleX", "span", 0.5, "to scaleX 2 over 1s after 0.5s"],
  ["to scaleX 2 after 1s over 1s", "scaleX", ".begin", -0.5, "to scaleX 2 after 0.5s over 1.5s"],
  ["to scaleX 2 over 2s", "scaleX", ".begin", 0.5, "to scaleX 2 over 1.5s after 0.5s"],
  ["to scaleX 2 with spring(1s)", "scaleX", ".end", 1.59, "to scaleX 2 with spring(2s)"],
  ["run hop", "Runs", ".end", 1, "run hop for 2s"],
  ["keys scaleX { 1s: 2, 2s: 1 }", "scaleX", ".key >> nth=0", 3, "keys scaleX { 2s: 2, 2s: 1 }"],
  ["keys scaleX { 1s: 2, 2s: 1 }", "scaleX", ".end", 1, "keys scaleX { 1s: 2, 3s: 1 }"],
  ["keys scaleX over 2s { 25%: 2, 100%: 1 }", "scaleX", ".key >> nth=0", 1, "keys scaleX over 2s { 75%: 2, 100%: 1 }"],
  ["keys scaleX { 2s: 2 }", "scaleX", "span", 1, "keys scaleX after 1s { 2s: 2 }"],
  ["emit e after 1s; step emit f", "Steps", "", 1, "emit e after 1s; step 1s emit f"],
];
test("a drag rewrites just its number, as one step of undo", async ({ studio, page }) => {
  await studio.play(go(""));
  for (const [before, row, part, seconds, after] of DRAGS) {
    await studio.write(go("set rotation 0"));
    await expect(studio.bar("rotation")).toBeVisible();
    await studio.write(go(before));
    await expect(studio.bar("rotation")).toHaveCount(0);
    await studio.dragBy(part ? studio.bar(row).locator(part) : studio.bar(row), seconds);
    await studio.expectText(go(after));
    await page.keyboard.press("Control+z");
    await studio.expectText(go(before));
  }
});

test("a Bézier handle rewrites its two numbers, where the ease is declared", async ({ studio, page }) => {
  const source = (numbers) => `ease e = bezier(${numbers})\ntimeline go { to translateX 100 over 1s e }`;
  await studio.play(source("0.2,  0, 0.8,  1"));
  await studio.bar("translateX").click();
  await studio.dragByPixels(page.getByRole("slider", { name: "Bézier handle 1" }), 36, -60);
  await studio.expectText(source("0.8,  1, 0.8,  1"));
  await page.keyboard.press("Control+z");
  await studio.expectText(source("0.2,  0, 0.8,  1"));
});

test("a named ease becomes a Bézier curve of the same shape", async ({ studio }) => {
  await studio.play("timeline go { to translateX 100 over 1s cubicOut }");
  await studio.bar("translateX").click();
  await studio.button("To Bézier").click();
  await studio.expectText("timeline go { to translateX 100 over 1s bezier(0.33, 1, 0.67, 1) }");
});

test("says why it cannot drag, and changes nothing", async ({ studio, page }) => {
  const source =
    'import "std/ui"\nconst k = 0.5\ntimeline go { to scaleX 2 over k * 2s bezier(k, 0, 1, 1); to scaleY 2 over 1s }';
  await studio.play(source);
  await studio.dragBy(studio.bar("scaleX").locator(".end"), -0.5);
  await expect(studio.notices).toContainText("Its length is the expression “k * 2s”");
  await expect(page.locator(".ease")).toContainText("is the expression “bezier(k, 0, 1, 1)”");
  await studio.expectText(source);

  await studio.write(`${source} }`);
  await expect(studio.problems).toContainText("error");
  await studio.dragBy(studio.bar("scaleY").locator(".end"), -0.5);
  await expect(studio.notices).toContainText("Fix the source first");

  await studio.control("Timeline").selectOption("fadeIn");
  await studio.dragBy(studio.bar("alpha").locator("span"), 0.05);
  await expect(studio.notices).toContainText("can only be read");
  await expect(studio.editor).toContainText("timeline fadeIn");
  await expect(studio.title).toHaveText("fadeIn");
});

test("bars and handles work from the keyboard", async ({ studio, page }) => {
  const source = (length, x) =>
    `timeline go {\n  to alpha 0 over 1s\n  to scaleX 2 over ${length}s bezier(${x}, 0, 1, 1)\n}`;
  await studio.play(source(1, 0.5));
  await page.getByLabel("Playhead").focus();
  for (const key of ["Tab", "ArrowDown", "Shift+ArrowRight"]) await page.keyboard.press(key);
  await expect(studio.bar("scaleX")).toHaveAccessibleName(/to 1.05 s/);
  await expect(studio.bar("scaleX")).toBeFocused();
  for (const key of ["Tab", "ArrowLeft"]) await page.keyboard.press(key);
  await studio.expectText(source(1.05, 0.45));
});
