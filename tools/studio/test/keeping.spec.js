// Nothing is lost, and nothing freezes.

import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { deflateSync } from "node:zlib";

import { init } from "tween-vm";

import { expect, here, test } from "./studio.js";

const GO = "timeline go(far: float = 10) { to translateX far over 1s }";
const codeOf = (shared) => `#code=${deflateSync(JSON.stringify(shared)).toString("base64url")}`;

test("work and settings outlive a reload, and a crash of the tab", async ({ studio, page, context, visit }) => {
  await studio.play(GO);
  await studio.control("far").fill("7");
  await page.reload();
  await expect(studio.control("far")).toHaveValue("7");

  const address = page.url();
  await studio.write("timeline unfinished {");
  await studio.expectText("timeline unfinished {");
  const session = await context.newCDPSession(page);
  session.send("Page.crash").catch(() => {});
  await page.waitForEvent("crash");
  const again = await visit(address, await context.newPage());
  await again.expectText("timeline unfinished {");
  await expect(again.note).toContainText("a.tween has errors");
});

test("two tabs see each other's edits", async ({ studio, page, context, visit }) => {
  const other = await visit(page.url(), await context.newPage());
  await other.write(GO);
  await studio.expectText(GO);
});

test("says when the browser cannot keep the work", async ({ studio, page }) => {
  await page.evaluate(() => {
    for (let size = 2 ** 22, i = 0; size >= 1;) {
      try {
        localStorage.setItem(`other ${++i}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await studio.drop({ "a.tween": GO });
  await expect(studio.notices).toContainText("This browser cannot keep your work");
});

test("opens a file however it was saved, saves it, and exports it", async ({ studio, page }) => {
  const source = `// é\n${GO}\n`;
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), studio.menu("Files", "Open…")]);
  const buffer = Buffer.from(`\ufeff${source.replaceAll("\n", "\r\n")}`, "utf16le");
  await chooser.setFiles({ name: "my door.tween", mimeType: "text/plain", buffer });
  await expect(studio.title).toHaveText("go");

  const saved = await studio.download(() => page.keyboard.press("Control+s"));
  expect([saved.name, String(saved.bytes)]).toEqual(["my door.tween", source]);
  const bytecode = await studio.download(() => studio.menu("Export", "Bytecode (.twb)"));
  expect([bytecode.name, bytecode.bytes]).toEqual(["my door.twb", Buffer.from((await init()).compile(source).bytes)]);
  const header = await studio.download(() => studio.menu("Export", "C++ header (.hpp)"));
  expect(String(header.bytes)).toMatch(/namespace tweens::myDoor[^]*\bgo\b/);

  await studio.write("timeline go {");
  await studio.menu("Export", "Bytecode (.twb)");
  await expect(studio.notices).toContainText("Cannot export: ");
});

test("a link carries the files and the settings to another browser", async ({ studio, page, browser, visit }) => {
  await studio.drop({ "a.tween": `import "b.tween"\n${GO}`, "b.tween": "// é😀" });
  await studio.control("far").fill("7");
  await studio.button("Share").click();
  const other = await visit(await page.getByLabel("Link", { exact: true }).inputValue(), await browser.newPage());
  await expect(other.control("far")).toHaveValue("7");
  await other.button("b.tween").click();
  await other.expectText("// é😀");
  expect(other.page.url()).not.toContain("#");
  await other.page.close();
});

test("a link's text stays text, overwrites nothing, and may be damaged", async ({ studio, page }) => {
  const address = page.url();
  const markup = "<img src=x onerror=alert(1)>";
  const path = `${markup}.tween`;
  const files = { [path]: `// ${markup}\nimport "${markup}"` };
  await page.goto(address + codeOf({ path, files, setup: { count: "many", values: 3, text: markup } }));
  await expect(studio.problems).toContainText(markup);
  await expect(studio.note).toContainText(markup);
  await expect(page.locator("img")).toHaveCount(1);

  await page.goto(address + codeOf({ path: "bloom.tween", files: { "bloom.tween": GO }, setup: { count: 1e12 } }));
  await expect(studio.control("Plays")).toHaveValue("bloom-2.tween");

  const outside = { path: "../a.tween", files: { "../a.tween": GO } };
  const huge = { path: "a.tween", files: { "a.tween": " ".repeat(50e6) } };
  for (const code of [codeOf(outside), codeOf(huge), codeOf(null), codeOf({ path, files }).slice(0, -9), "#code=%%"]) {
    await page.goto(address + code);
    await expect(studio.notices).toContainText("Cannot open the link: it is cut short, damaged or too large");
    await studio.button("Dismiss").click();
  }
});

test("endless, huge and broken input gets a message or plays, and the page goes on", async ({ studio, page }) => {
  const doubled = (levels) =>
    Array.from({ length: levels }, (_, i) => `timeline t${i + 1} { run t${i}; step; run t${i} }`);
  const tower = (levels) => ["timeline t0 { to alpha 0 from 1 over 1ms }", ...doubled(levels)].join("\n");
  await studio.play("timeline go { emit tick; step 0.001ms; loop }");
  await expect(studio.clock).toHaveText(/^[1-9].* \/ ∞/);

  await studio.write(tower(40));
  await expect(studio.problems).toContainText("limit");
  await studio.write(tower(12));
  await expect(studio.title).toHaveText("t12");
  await studio.button("Crowd").click();
  await studio.control("Entities").fill("10000");
  await expect(studio.note).toContainText("'t12' has 4,096 tweens, so the studio plays it on at most 488 entities");

  await studio.drop({ "big.tween": " ".repeat(2_000_001), "a.exe": "MZ" });
  await expect(studio.notices).toContainText("Cannot open big.tween: it is larger than the studio's limit");
  await expect(studio.notices).toContainText("Cannot open a.exe: the studio opens");
  await studio.drop({ "binary.tween": Buffer.from([0x54, 0, 0, 0, 1, 0xff, 0, 0]) });
  await expect(page.getByText(/Cannot open binary.tween|binary.tween has errors/)).toBeVisible();

  await studio.drop({
    "a.tween": "timeline go { emit tick; step 0.001ms; loop }",
    "long.scene": 'load "a.tween"\n0s set e alpha 0\n8000000s set e alpha 1',
  });
  await expect(studio.problems).toContainText("the studio shows just the first 120 s");
  await studio.drop({
    "storm.scene": 'load "b.tween"\n0s play go on e\non tick play go on e',
    "b.tween": "timeline go { emit tick; emit tick }",
  });
  await expect(studio.problems).toContainText(/storm.scene:\d/, { timeout: 40_000 });
  await studio.drop({ "c.tween": GO });
  await expect(studio.title).toHaveText("go");
});

test("--build writes a site that works from any path, and asks for nothing else", async ({ page, visit }, info) => {
  const site = info.outputPath("site");
  execFileSync(here("../run"), ["--build", site], { stdio: "pipe" });
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer(({ url }, response) => {
    const file = join(site, url.replace("/any/path/", ""));
    if (fs.existsSync(file))
      response.writeHead(200, { "Content-Type": types[extname(file)] }).end(fs.readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base = `http://127.0.0.1:${server.address().port}/any/path/`;
  const asked = [];
  page.on("request", (it) => asked.push(it.url()));
  const studio = await visit(`${base}index.html`);
  await expect(studio.title).toHaveText("bloom");
  expect(asked.filter((it) => !it.startsWith(base) && !it.startsWith("blob:"))).toEqual([]);
  server.close();

  fs.writeFileSync(join(site, "index.html"), "Mine.");
  expect(String(spawnSync(here("../run"), ["--build", site]).stderr)).toContain("not the studio's");
  expect(fs.readFileSync(join(site, "index.html"), "utf8")).toBe("Mine.");
});
