import * as fs from "node:fs";
import { request } from "node:http";
import { join } from "node:path";

import { expect, test as base } from "./studio.js";

const go = (far) => `timeline go {\n  to translateX ${far} over 1s\n}`;

const test = base.extend({
  /** A served folder with a.tween, beside a file that is not in it. */
  folder: async ({ serve }, use, info) => {
    const root = info.outputPath("work");
    fs.mkdirSync(root);
    const write = (path, text) => fs.writeFileSync(join(root, path), text);
    write("a.tween", go(1));
    write("../outside.tween", "secret");
    await use({ root, write, read: (path) => fs.readFileSync(join(root, path), "utf8"), ...(await serve(root)) });
  },
});

test("saves a file as it was saved, and only when asked", async ({ folder, visit, page }) => {
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  folder.write("a.tween", windows(go(1)));
  const studio = await visit(folder.address);
  await studio.write(go(2));
  await page.reload();
  await studio.expectText(go(2));
  await expect(page.getByLabel("unsaved", { exact: true })).toBeVisible();
  expect(folder.read("a.tween")).toBe(windows(go(1)));

  await page.keyboard.press("Control+s");
  await expect(page.getByLabel("unsaved", { exact: true })).toBeHidden();
  expect(folder.read("a.tween")).toBe(windows(go(2)));

  await studio.button("New file").click();
  await page.keyboard.type("ui/é\n");
  await studio.button(/^ui\/é.tween/).click();
  await page.keyboard.press("Control+s");
  await expect
    .poll(() => fs.readdirSync(folder.root, { recursive: true }).sort())
    .toEqual(["a.tween", "ui", "ui/é.tween"]);
});

test("follows changes from outside, in imports too", async ({ folder, visit }) => {
  const studio = await visit(folder.address);
  await studio.seek(1);
  folder.write("b.tween", "const far = 5");
  folder.write("a.tween", `import "b.tween"\n${go("far")}`);
  await expect(studio.value("translateX")).toHaveText("5");
  folder.write("b.tween", "const far = 6");
  await expect(studio.value("translateX")).toHaveText("6");
  fs.rmSync(join(folder.root, "b.tween"));
  await expect(studio.problems).toContainText("cannot import 'b.tween'");
});

test("warns before it overwrites a newer file", async ({ folder, visit, page }) => {
  const studio = await visit(folder.address);
  const saveAnd = async (answer) => {
    await page.keyboard.press("Control+s");
    await studio.button(answer).click();
  };
  await studio.write(go(2));
  folder.write("a.tween", go(3));
  await expect(studio.notices).toContainText("a.tween has changed on disk");
  await saveAnd("Cancel");
  await studio.expectText(go(2));
  expect(folder.read("a.tween")).toBe(go(3));
  await saveAnd("Take the file");
  await studio.expectText(go(3));
  await page.keyboard.press("Control+z");
  await studio.expectText(go(2));

  folder.write("a.tween", go(4));
  await saveAnd("Overwrite it");
  await expect.poll(() => folder.read("a.tween")).toBe(go(2));
});

test("keeps the text when the server has gone", async ({ folder, visit, page }) => {
  const studio = await visit(folder.address);
  await studio.write(go(2));
  folder.server.kill();
  await expect(studio.notices).toContainText("Cannot reach the folder");
  await page.keyboard.press("Control+s");
  await expect(studio.notices).toContainText("Cannot save: the server does not answer");
  await expect(page.getByLabel("unsaved", { exact: true })).toBeVisible();
});

test("serves and writes nothing outside the folder, nor for another origin", async ({ folder }) => {
  const send = (method, path, headers) =>
    new Promise((resolve, reject) => {
      const sent = request(folder.address, { method, path, headers }, async (response) =>
        resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() }),
      );
      sent.on("error", reject).end(method === "PUT" ? "changed" : undefined);
    });
  const own = { "Tween-Folder": /name="tween-folder" content="(.*?)"/.exec((await send("GET", "/")).text)[1] };
  const fileAt = (path) => `/file?path=${encodeURIComponent(path)}`;
  expect(await send("GET", fileAt("a.tween"), own)).toEqual({ status: 200, text: go(1) });

  fs.symlinkSync("../outside.tween", join(folder.root, "link.tween"));
  fs.symlinkSync("..", join(folder.root, "up"));
  fs.symlinkSync("../absent.tween", join(folder.root, "dangling.tween"));
  folder.write("notes.txt", "secret");
  folder.write(".hidden.tween", "secret");
  const paths = [
    "../outside.tween",
    join(folder.root, "../outside.tween"),
    "..\\outside.tween",
    "link.tween",
    "up/outside.tween",
    "up/new.tween",
    "dangling.tween",
    "notes.txt",
    ".hidden.tween",
    "a.tween\0.tween",
    "",
  ];
  const strangers = [
    { Origin: "http://other.example" },
    { Origin: "null" },
    { Host: "other.example" },
    { "Sec-Fetch-Site": "same-site" },
  ];
  for (const method of ["GET", "PUT"]) {
    for (const path of paths) expect((await send(method, fileAt(path), own)).status, path).toBe(403);
    for (const it of strangers) expect((await send(method, fileAt("a.tween"), { ...own, ...it })).status).toBe(403);
    expect((await send(method, fileAt("a.tween"))).status).toBe(409);
  }
  expect((await send("PUT", fileAt("a.tween"), own)).status).toBe(412);
  expect((await send("GET", "/../server/serve.js")).status).toBe(404);
  expect(Object.keys(JSON.parse((await send("GET", "/files", own)).text).versions)).toEqual(["a.tween"]);
  expect([folder.read("a.tween"), folder.read("../outside.tween")]).toEqual([go(1), "secret"]);
  expect(fs.readdirSync(join(folder.root, "..")).sort()).toEqual(["outside.tween", "work"]);
});

test("Undo leaves a change from outside alone, and Revert drops unsaved text", async ({ folder, visit, page }) => {
  const studio = await visit(folder.address);
  folder.write("a.tween", go(3));
  await studio.expectText(go(3));
  await page.keyboard.press("Control+z");
  expect(await studio.text()).toBe(go(3));

  await studio.write(go(2));
  await page.reload();
  await studio.expectText(go(2));
  await studio.menu("Files", "Revert");
  await studio.expectText(go(3));
  await page.keyboard.press("Control+z");
  await studio.expectText(go(2));
});
