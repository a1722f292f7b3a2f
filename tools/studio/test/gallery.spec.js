import * as fs from "node:fs";

import { expect, here, test } from "./studio.js";

test("every example and all of the standard library plays", async ({ studio, page }) => {
  const library = fs
    .readdirSync(here("../../../stdlib/std"))
    .map((it) => fs.readFileSync(here(`../../../stdlib/std/${it}`), "utf8"));
  const names = [
    "bloom",
    ...fs.readdirSync(here("../../../examples")).flatMap((it) => /(.*)\.tween$/.exec(it)?.[1] ?? []),
    ...[...library.join("").matchAll(/^(?:timeline|ease) (\w+)/gm)].map((it) => it[1]),
  ];
  await studio.button("Gallery").click();
  expect((await page.locator(".card > b").allTextContents()).sort()).toEqual(names.sort());

  // Each is seen in two states.
  const still = await page.locator(".card").evaluateAll(async (cards) => {
    const look = (card) => card.querySelector("canvas").toDataURL() + card.querySelector(".gauges").textContent;
    const seen = new Map(cards.map((it) => [it, new Set()]));
    for (const card of cards) {
      card.scrollIntoView();
      for (let i = 0; i < 150 && seen.get(card).size < 2; ++i) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        for (const it of cards.slice(cards.indexOf(card)).slice(0, 10))
          if (it.querySelector("canvas").width !== 300) seen.get(it).add(look(it));
      }
    }
    return cards.filter((it) => seen.get(it).size < 2).map((it) => it.textContent);
  });
  expect(still).toEqual([]);
  await expect(studio.notices).toBeEmpty();
});

test("a click opens a copy, and overwrites nothing", async ({ studio }) => {
  const open = async (name) => {
    await studio.button("Gallery").click();
    await studio.page.locator(".card", { hasText: new RegExp(`^${name}`) }).click();
  };
  await open("heartbeat");
  await expect(studio.title).toHaveText("heartbeat");
  await expect(studio.problems).toHaveText("No problems");
  await studio.write("// Mine.");
  await open("heartbeat");
  await expect(studio.button("heartbeat-2.tween")).toHaveAttribute("aria-current", "true");
  await studio.button("heartbeat.tween").click();
  await studio.expectText("// Mine.");

  await open("missile");
  await expect(studio.title).toHaveText("missile.scene");
  await studio.button("missile.tween").click();
  await studio.write("// Mine.");
  await open("missile");
  await expect(studio.title).toHaveText("missile-2/missile.scene");
  await expect(studio.problems).toHaveText("No problems");
});
