import { expect, test } from "./studio.js";

const STILL = "timeline go { to alpha 1 over 1s }";

test("opens on an example that is moving", async ({ studio, page }) => {
  await expect.poll(async () => (await studio.ink()).count).toBeGreaterThan(5000);
  await expect(page.getByRole("group", { name: "Events", exact: true })).toContainText("opened");
  await expect(studio.problems).toHaveText("No problems");
});

test("plays any timeline, with sliders, a colour and an ease for its parameters", async ({ studio }) => {
  await studio.play(`
    timeline other(far: vec2 = (10, 20), length: time = 1s, curve: ease = linear, tone: color = #000) {
      to translateXY far over length curve
      set tint tone
    }
    ${STILL}`);
  await studio.control("Timeline").selectOption("other");
  await expect(studio.title).toHaveText("other");
  await studio.seek(0.5);
  await expect(studio.value("translateXY")).toHaveText("5, 10");
  await studio.control("far.x slider").fill("40");
  await expect(studio.value("translateXY")).toHaveText("20, 10");
  await studio.control("curve").selectOption("quadIn");
  await expect(studio.value("translateXY")).toHaveText("10, 5");
  await studio.control("tone").fill("#ff8000");
  await expect.poll(async () => (await studio.ink()).middle).toEqual([255, 128, 0, 255]);
  await studio.control("length").fill("2");
  await expect(studio.bar("translateXY")).toHaveAccessibleName(/0 s to 2 s/);

  await studio.control("length").fill("-1");
  await expect(studio.note).toContainText("Not played:");
  await studio.button("Back to defaults").click();
  await expect(studio.value("translateXY")).toHaveText("5, 10");
  await expect(studio.note).toBeHidden();
});

test("a button plays another timeline on top, with its options, and a scrub replays that", async ({ studio }) => {
  await studio.play(`
    timeline home { channel move; to translateX 0 from 0 over 100s }
    timeline go { channel move; to translateX 100 from 100 over 100s }`);
  await studio.seek(10);
  await studio.button("On top").click();
  await studio.control("fade").fill("40");
  await studio.button("home").click();
  await expect(studio.title).toHaveText("go + home at 10.00 s");
  await expect(studio.clock).toContainText("/ 110.00 s");
  for (const [time, x] of [
    [30, "50"],
    [5, "100"],
    [60, "0"],
  ]) {
    await studio.seek(time);
    await expect(studio.value("translateX")).toHaveText(x);
  }

  await studio.control("Repeat in each loop").check();
  await studio.button("Restart").click();
  await studio.seek(30);
  await expect(studio.value("translateX")).toHaveText("50");
  await studio.control("Repeat in each loop").uncheck();
  await studio.button("Restart").click();
  await expect(studio.title).toHaveText("go");

  await studio.control("queue").check();
  await studio.button("home").click();
  await expect(studio.note).toContainText(/Not played: .*queue/);
});

test("the pointer is an entity, and what follows it is not moved by an edit", async ({ studio, page }) => {
  const follow = (period) => `timeline go(it: entity) { to translateX track it with spring(${period}) }`;
  const x = async () => Number(await studio.value("translateX").textContent());
  await studio.play(follow("0.1s"));
  await page.locator("#flat").hover({ position: { x: 20, y: 100 } });
  await expect.poll(x).toBeLessThan(-150);
  await page.locator("#stage").focus();
  for (let i = 0; i < 16; ++i) await page.keyboard.press("Shift+ArrowRight");
  await expect.poll(x).toBeGreaterThan(150);

  await studio.write(follow("100s"));
  await expect(studio.bar("translateX")).toBeVisible();
  await page.waitForTimeout(1000);
  expect(await x()).toBeGreaterThan(150);
});

test("plays a staggered crowd of 10,000", async ({ studio }) => {
  await studio.play("timeline go { to alpha 1 from 0 over 0.1s }");
  await studio.button("Crowd").click();
  await studio.control("Entities").fill("10000");
  await studio.control("Stagger").fill("4");
  await expect(studio.clock).toContainText("/ 4.10 s");
  await studio.seek(4.1);
  const all = (await studio.ink()).count;
  await studio.seek(2);
  expect((await studio.ink()).count / all).toBeCloseTo(0.5, 1);
});

test("draws shapes, text and a dropped image", async ({ studio }) => {
  const count = async () => (await studio.ink()).count;
  await studio.play(STILL);
  await studio.seek(1);
  await studio.button("Look").click();
  const square = await count();
  await studio.control("Shape").selectOption("circle");
  await expect.poll(async () => (await count()) / square).toBeCloseTo(0.81, 1);
  await studio.control("Shape").selectOption("text");
  await studio.control("Text").fill("<b>wide, wide text</b>");
  await expect.poll(count).toBeGreaterThan(2 * square);

  await studio.drop({
    "a.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="#0f0"/></svg>',
  });
  await expect.poll(async () => (await studio.ink()).middle).toEqual([0, 255, 0, 255]);
  await expect(studio.control("Shape")).toHaveValue("image");
});

test("draws paths and onion skin", async ({ studio, page }) => {
  const count = async () => (await studio.ink()).count;
  await studio.play("timeline go { to translateX 300 over 1s }");
  await studio.seek(1);
  await studio.button("Look").click();
  await page.waitForTimeout(1000); // For the camera to come to rest.
  const withPath = await count();
  await studio.control("Paths").uncheck();
  await expect.poll(count).toBeLessThan(withPath - 200);
  await studio.control("Onion skin").check();
  await expect.poll(count).toBeGreaterThan(withPath + 1000);
});

test("a component of one's own is a gauge, and what is extern has a stand-in", async ({ studio, page }) => {
  await studio.play(`
    component Health { fill = 1 }
    extern ease mine
    extern property glow: float
    timeline go { to Health.fill 0 over 1s mine; to glow 8 over 1s }`);
  await studio.seek(0.25);
  await expect(page.getByRole("meter", { name: "Health.fill" })).toHaveAttribute("aria-valuenow", "0.75");
  await expect(page.getByRole("meter", { name: "glow" })).toHaveAttribute("aria-valuenow", "2");
});

test("the transport has keys", async ({ studio, page }) => {
  const press = (key) => page.keyboard.press(key);
  await studio.play("timeline go { to translateX 60 over 1s }");
  await page.locator("#stage").focus();
  await press("Space");
  await expect(studio.button("Play")).toBeVisible();
  for (const key of ["Home", ".", "ArrowRight", "ArrowRight", "ArrowLeft"]) await press(key);
  await expect(studio.value("translateX")).toHaveText("11");
  await press("]");
  await expect(page.getByLabel("Speed")).toHaveValue("2");

  await press("l");
  await press("k");
  await expect(studio.clock).toHaveText("1.00 / 1.00 s");
  await expect(studio.button("Play")).toBeVisible();
  await press("e");
  await expect(studio.editor).toBeFocused();
  await press("Escape");
  await press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
});

test("plays a scene, and reports what it wrongly expects", async ({ studio, page }) => {
  await studio.drop({
    "a.tween": "timeline go { to translateX 100 over 1s; emit half after 0.5s }",
    "a.scene": 'load "a.tween"\n1s play go on hero\n2s expect hero translateX 99',
  });
  await expect(studio.title).toHaveText("a.scene");
  await studio.seek(1.5);
  await expect(studio.value("hero x")).toHaveText("50");
  await expect(studio.bar("Labels, events")).toHaveAccessibleName(/emit half, at 1.5 s/);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(1);
  expect((await studio.ink()).count).toBeGreaterThan(1000);
});

test("is light or dark, and fits a small laptop", async ({ studio, page }) => {
  const paper = () => page.locator("#source").evaluate((it) => getComputedStyle(it).backgroundColor);
  expect(await paper()).toBe("rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await paper()).toBe("rgb(26, 27, 35)");
  await studio.button("Light or dark").click();
  await page.reload();
  await expect.poll(paper).toBe("rgb(255, 255, 255)");

  await page.setViewportSize({ width: 1024, height: 600 });
  for (const it of [
    studio.problems,
    studio.control("radius"),
    studio.bar("Runs"),
    page.getByLabel("Curves"),
    studio.button("Keys"),
  ]) {
    await expect(it).toBeInViewport({ ratio: 0.99 });
  }
});

test("a new default in the source replaces what a slider gave", async ({ studio }) => {
  const source = (far) => `timeline go(far: float = ${far}) { set translateX far; step 1s }`;
  await studio.play(source(100));
  await studio.control("far").fill("20");
  await expect(studio.value("translateX")).toHaveText("20");
  await studio.write(source(250));
  await expect(studio.value("translateX")).toHaveText("250");
  await expect(studio.control("far")).toHaveValue("250");
});

test("plays on top of a large crowd have a limit", async ({ studio, page }) => {
  await studio.play("timeline go { to translateX 100 over 100s }");
  await studio.button("Crowd").click();
  await studio.control("Entities").fill("10000");
  await expect(studio.clock).toContainText("/ 100.50 s");
  await page.locator("#stage").focus();
  for (let i = 0; i < 6; ++i) await page.keyboard.press("1");
  await expect(studio.note).toContainText("at most 3 plays on top");
  await expect(studio.title).toHaveText(/^go( \+ go at \S+ s){3}$/);
});
