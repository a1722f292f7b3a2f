import assert from "node:assert/strict";

import { init } from "tween-vm";

export const tween = await init();

export function setUp(source, options) {
  return { program: tween.compile(source), vm: tween.createVm(options) };
}

export function near(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-5, `${actual} is not near ${expected}`);
}
