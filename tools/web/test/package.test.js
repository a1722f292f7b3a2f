// The tarball that ../pack has built, installed in a project of its own: in Node, and in Chromium through Vite and with
// no bundler.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { chromium } from "playwright-core";
import * as vite from "vite";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const project = fs.mkdtempSync(join(tmpdir(), "tween-vm-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" }).trim();
const write = (name, text) => fs.writeFileSync(join(project, name), text);

// With 100 objects it makes code to copy their fields, unless the page's policy forbids that.
const MAIN = `
  import { init } from "tween-vm";
  import { init as initRuntime } from "tween-vm/runtime";

  const { bytes } = (await init()).compile("timeline go { to translateX 100 over 1s quadOut }");
  const tween = await initRuntime();
  const vm = tween.createVm();
  const sprites = Array.from({ length: 100 }, () => ({ x: 0 }));
  vm.playMany(tween.load(bytes).timeline("go"), sprites);
  vm.tick(0.5);
  console.log("x is " + String(sprites[99]?.x));`;
const RESULT = "x is 75";

write("package.json", '{ "type": "module" }');
write("main.js", MAIN);
write("index.html", '<script type="module" src="./main.js"></script>');
write(
  "plain.js",
  MAIN.replace(/"tween-vm\/?(\w*)"/g, (_, name) => `"./node_modules/tween-vm/dist/${name || "index"}.js"`),
);
write("plain.html", '<script type="module" src="./plain.js"></script>');
const { version } = JSON.parse(fs.readFileSync(here("../package.json")));
run("npm", "install", "--offline", "--no-audit", here(`../../../build-web/tween-vm-${version}.tgz`));

const browser = await chromium.launch({ executablePath: run("which", "chromium") });
after(async () => {
  await browser.close();
  fs.rmSync(project, { recursive: true });
});

async function logOf(address) {
  const page = await browser.newPage();
  const failed = new Promise((_, reject) => page.on("pageerror", reject));
  const logged = page.waitForEvent("console", (it) => it.type() === "log");
  await page.goto(address);
  return (await Promise.race([logged, failed])).text();
}

async function logOfFiles(t, path, headers = {}) {
  const server = createServer(({ url }, response) => {
    if (!fs.existsSync(join(project, url))) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": url.endsWith(".js") ? "text/javascript" : "text/html", ...headers });
    response.end(fs.readFileSync(join(project, url)));
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return logOf(`http://127.0.0.1:${server.address().port}/${path}`);
}

test("runs in Node", () => {
  assert.equal(run("node", "main.js"), RESULT);
});

test("runs in a page with no bundler", async (t) => {
  assert.equal(await logOfFiles(t, "plain.html"), RESULT);
});

test("runs in a page whose policy forbids eval", async (t) => {
  const headers = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  assert.equal(await logOfFiles(t, "plain.html", headers), RESULT);
});

test("runs through Vite's server", async (t) => {
  const server = await vite.createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  assert.equal(await logOf(server.resolvedUrls.local[0]), RESULT);
});

test("runs from Vite's build", async (t) => {
  await vite.build({ root: project, base: "./", logLevel: "error" });
  assert.equal(await logOfFiles(t, "dist/index.html"), RESULT);
});

test("has types that take right calls and refuse wrong ones", () => {
  write("main.ts", `${MAIN}\n// @ts-expect-error\nvm.tick("1");\n// @ts-expect-error\ntween.compile("");`);
  const options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  assert.equal(run(here("../node_modules/.bin/tsc"), ...options, "main.ts"), "");
});

test("runs the examples of its manual, and each prints what its comments say", () => {
  const pages = ["../README.md", "../../../docs/web.md"].map((it) => fs.readFileSync(here(it), "utf8"));
  for (const page of pages) {
    const code = [...page.matchAll(/^```js\n(.*?)^```/gms)].map((it) => it[1]).join("");
    const expected = [...code.matchAll(/console\.log\(.*\/\/ (.*)/g)].map((it) => it[1]);
    assert.notEqual(expected.length, 0);
    write("manual.js", code);
    assert.deepEqual(run("node", "manual.js").split("\n"), expected);
  }
});

test("the runtime is no larger than its manual says", (t) => {
  const sizeOf = (name) => gzipSync(fs.readFileSync(join(project, `node_modules/tween-vm/dist/${name}.js`))).length;
  t.diagnostic(`gzipped: the runtime ${sizeOf("runtime")} bytes, with the compiler ${sizeOf("index")}`);
  const [, stated] = /`tween-vm\/runtime` +\| (\d+) kB/.exec(fs.readFileSync(here("../../../docs/web.md"), "utf8"));
  assert.ok(sizeOf("runtime") <= 1000 * stated);
});
