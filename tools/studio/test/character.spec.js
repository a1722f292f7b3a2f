import * as fs from "node:fs";

import { skinnedModel } from "./model.js";
import { expect, here, test } from "./studio.js";

/** How many pixels of the stage are red, on the screen. */
async function redOf(page) {
  const png = (await page.getByLabel("The model").screenshot()).toString("base64");
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((red, i) => i % 4 === 0 && red > 250 && data[i + 1] < 5).length;
  }, png);
}

test("a skinned mesh moves by clips, crossfades and weights, and is there after a reload", async ({ studio, page }) => {
  await studio.drop({ "tip.glb": skinnedModel() });
  await expect(studio.title).toHaveText("Sink");
  await expect(studio.editor).toContainText("timeline Sink(Tip_L: entity)");
  await studio.seek(0);
  const whole = await redOf(page);
  expect(whole).toBeGreaterThan(5000);
  const expectHeight = (part) => expect.poll(async () => (await redOf(page)) / whole).toBeCloseTo(part, 1);
  await studio.seek(75);
  await expectHeight(0.25);

  // Halfway from the sinking triangle to the pose.
  await studio.seek(0);
  await studio.control("Crossfade").fill("1");
  await studio.button("Hold").click();
  await expect(studio.title).toHaveText("Hold");
  await studio.seek(0.5);
  await expectHeight(0.745);

  await studio.button("Sink").click();
  await expect(studio.title).toHaveText("Sink");
  await studio.seek(95);
  await studio.button("Weights").click();
  await studio.control("Mix in").selectOption("Hold");
  await expectHeight(0.275);
  await studio.control("Hold").fill("1");
  await expectHeight(0.5);

  await page.reload();
  await page.reload();
  await expect(studio.title).toHaveText("Sink");
  await studio.seek(0);
  await expectHeight(0.5);
});

test("a model that is broken or has no clips gets a message, and the stage plays on", async ({ studio }) => {
  await studio.drop({
    "cut.glb": skinnedModel().subarray(0, 300),
    "still.glb": skinnedModel((it) => delete it.animations),
    "apart.glb": skinnedModel((it) => (it.buffers[0].uri = "beside.bin")),
  });
  await expect(studio.notices).toContainText("Cannot open cut.glb: ");
  await expect(studio.notices).toContainText(/Cannot open still.glb: .*animation/);
  await expect(studio.notices).toContainText(/Cannot open apart.glb: .*it is outside the model/);
  await expect(studio.title).toHaveText("bloom");
});

test("nothing that a model names is fetched", async ({ studio, page }) => {
  const asked = [];
  page.on("request", (it) => asked.push(it.url()));
  await studio.drop({
    "tip.glb": skinnedModel((it) => {
      Object.assign(it, { images: [{ uri: "beside.png" }], textures: [{ source: 0 }] });
      it.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
    }),
  });
  await expect(studio.title).toHaveText("Sink");
  expect(asked.filter((it) => it.includes("beside"))).toEqual([]);
});

test("plays a real character", async ({ studio, page }) => {
  const knight = here("../../../../shared/gltf/knight.glb");
  test.skip(!fs.existsSync(knight), "the shared models are not beside the checkout");
  await studio.drop({ "knight.glb": fs.readFileSync(knight) });
  await studio.button("Walking_A").click();
  await expect(studio.title).toHaveText("Walking_A");
  const pictureAt = async (time) => {
    await studio.seek(time);
    return page.getByLabel("The model").screenshot({ mask: [studio.notices] });
  };
  expect((await pictureAt(0.5)).equals(await pictureAt(0.8))).toBe(false);
});
