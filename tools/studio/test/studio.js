// Drives the built studio as a user does. Any error in the page fails the test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

import { test as base, expect } from "@playwright/test";

export { expect };
export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export class Studio {
  constructor(page) {
    this.page = page;
    this.editor = page.locator(".cm-content");
    this.problems = page.getByRole("region", { name: "Problems" });
    this.notices = page.locator("#notices");
    this.note = page.locator("#stage-note");
    this.clock = page.getByRole("timer");
    this.title = page.locator("#transport .title");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  control(label) {
    return this.page.locator("#inspector").getByLabel(label, { exact: true });
  }

  async menu(name, item) {
    await this.button(name).click();
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
  }

  async text() {
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async expectText(text) {
    await expect.poll(() => this.text()).toBe(text);
  }

  async write(text) {
    await this.editor.click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  /** Files by name, as text or bytes. */
  async drop(files) {
    const all = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
    const dataTransfer = await this.page.evaluateHandle((given) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of given) {
        const type = name.endsWith(".svg") ? "image/svg+xml" : "";
        transfer.items.add(new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name, { type }));
      }
      return transfer;
    }, all);
    await this.page.dispatchEvent("#stage", "drop", { dataTransfer });
  }

  /** As a.tween, on one entity. Its last timeline must be `go`. */
  async play(text) {
    await this.drop({ "a.tween": text });
    await expect(this.title).toHaveText("go");
  }

  /** Pauses there. */
  async seek(seconds) {
    await this.page.getByLabel("Playhead").fill(String(seconds));
    await expect(this.clock).toContainText(`${seconds.toFixed(2)} /`);
  }

  /** What the sheet says a property's value is now. */
  value(property) {
    return this.page.locator("#sheet").getByRole("group", { name: property, exact: true }).locator("small");
  }

  bar(row) {
    return this.page.locator("#sheet").getByRole("group", { name: row, exact: true }).getByRole("button");
  }

  /** By so many seconds of the sheet. */
  async dragBy(target, seconds) {
    const ruler = this.page.getByLabel("Playhead");
    await this.dragByPixels(
      target,
      (seconds * (await ruler.boundingBox()).width) / Number(await ruler.getAttribute("max")),
      0,
    );
  }

  async dragByPixels(target, dx, dy) {
    const { mouse } = this.page;
    const { x, y, width, height } = await target.boundingBox();
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 8 });
    await mouse.up();
  }

  /** How many pixels of a canvas are drawn on, and the colour in its middle. */
  ink(canvas = this.page.locator("#flat")) {
    return canvas.evaluate((it) => {
      const { data } = it.getContext("2d").getImageData(0, 0, it.width, it.height);
      const drawn = [...Array(data.length / 4).keys()].filter((i) => data[4 * i + 3] > 0);
      const middle = 4 * (Math.floor(it.height / 2) * it.width + Math.floor(it.width / 2));
      return { count: drawn.length, middle: [...data.slice(middle, middle + 4)] };
    });
  }

  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return {
      name: download.suggestedFilename(),
      bytes: Buffer.concat(await (await download.createReadStream()).toArray()),
    };
  }
}

export const test = base.extend({
  /** Starts a server with these arguments, and gives its address and its process. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  serve: async ({}, use) => {
    const servers = [];
    await use(async (...words) => {
      const server = spawn(process.execPath, [here("../server/serve.js"), "--port", "0", ...words]);
      servers.push(server);
      return { address: String((await once(server.stdout, "data"))[0]).trim(), server };
    });
    for (const server of servers) server.kill();
  },

  /** Goes to an address, in the test's page or another, and waits until the studio has started. */
  visit: async ({ page: first, context }, use) => {
    const errors = [];
    context.on("weberror", (it) => errors.push(it.error().stack));
    await use(async (address, page = first) => {
      await page.goto(address);
      const studio = new Studio(page);
      await expect(page.getByText("Starting…")).toHaveCount(0);
      return studio;
    });
    expect(errors).toEqual([]);
  },

  studio: async ({ serve, visit }, use) => {
    const studio = await visit((await serve()).address);
    await expect(studio.title).toHaveText("bloom");
    await use(studio);
  },
});
