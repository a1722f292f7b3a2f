// Playing on objects and arrays. Each expected value follows from the language's rules.

import assert from "node:assert/strict";
import { test } from "node:test";

import { pixiPaths, threePaths } from "tween-vm";

import { near, setUp, tween } from "./support.js";

const SLIDE = "timeline go(place: vec2 = (100, 0)) { to translateXY place over 1s; step emit landed(7, 8) }";

test("plays on an object by its fields' names, and tells of events and of the end", async () => {
  const { vm, program } = setUp(SLIDE);
  const sprite = { x: 10, y: 0, name: "hero" };
  const heard = [];
  vm.on("landed", (target, ...values) => heard.push([target, values, target.x]));
  const playback = vm.play(program.timeline("go"), sprite, { args: { place: [110, 40] }, speed: 2 });
  vm.tick(0.25);
  assert.deepEqual(sprite, { x: 60, y: 20, name: "hero" });
  assert.equal(playback.state, "playing");
  vm.tick(5);
  assert.deepEqual(heard, [[sprite, [7, 8], 110]]);
  assert.equal(await playback.ended, "finished");
  assert.ok(vm.isIdle);
});

test("a promise that was taken early settles with how the playback ended", async () => {
  const { vm, program } = setUp(SLIDE);
  const [first, second] = vm.playMany(program.timeline("go"), [{}, {}]);
  const ends = Promise.all([first.ended, second.ended]);
  second.cancel();
  vm.tick(1);
  assert.deepEqual(await ends, ["finished", "cancelled"]);
  assert.equal(second.state, "cancelled");
});

test("fields that no timeline moves keep all their digits, and missing ones get their defaults", () => {
  const { vm, program } = setUp("timeline go { to scaleX 3 over 1s; step; to translateX 1 over 1s }");
  const sprite = { x: 0.1, y: 0.1 };
  vm.play(program.timeline("go"), sprite);
  vm.tick(0.5);
  assert.deepEqual(sprite, { x: 0.1, y: 0.1, scaleX: 2 });
});

test("a write between statements is what the next one begins from", () => {
  const { vm, program } = setUp("timeline go { step 1s; adjust translateX 10 over 1s }");
  const sprite = { x: 0 };
  vm.play(program.timeline("go"), sprite);
  vm.tick(0.5);
  sprite.x = 100;
  vm.tick(1);
  assert.equal(sprite.x, 105);
});

for (const count of [3, 200]) {
  test(`reaches nested fields through setters, on ${count} objects`, () => {
    class Container {
      #alpha = 1;
      scale = { x: 1, y: 1 };
      get alpha() {
        return this.#alpha;
      }
      set alpha(value) {
        this.#alpha = value;
      }
    }
    const { vm, program } = setUp("timeline go { to scaleXY (3, 5) over 1s; to alpha 0 over 1s }", {
      paths: pixiPaths,
    });
    const all = Array.from({ length: count }, () => new Container());
    vm.playMany(program.timeline("go"), all);
    vm.tick(0.5);
    for (const it of all) assert.deepEqual([it.scale, it.alpha], [{ x: 2, y: 3 }, 0.5]);
  });
}

test("a path is a list of keys, and never code", () => {
  const key = '"]; throw 1; //\u2028';
  const { vm, program } = setUp("timeline go { to translateX 2 over 1s }", { paths: { "Transform.x": key } });
  const all = Array.from({ length: 100 }, () => ({ [key]: 0 }));
  vm.playMany(program.timeline("go"), all);
  vm.tick(0.5);
  assert.equal(all[99][key], 1);
});

test("turns a three.js object by slerp", () => {
  const { vm, program } = setUp("timeline go { to rotate3D axisAngle((0, 1, 0), 90deg) over 1s }");
  const mesh = { quaternion: { x: 0, y: 0, z: 0, w: 1 } };
  vm.play(program.timeline("go"), mesh, { paths: threePaths });
  vm.tick(0.5);
  near(mesh.quaternion.y, Math.sin(Math.PI / 8));
  near(mesh.quaternion.w, Math.cos(Math.PI / 8));
});

test("takes every type of argument, by name or by position", () => {
  const { vm, program } = setUp(`timeline go(c: color, e: ease, t: time = 1s, p: vec2 = (0, 0)) {
    to color c over t e
    set translateXY p
  }`);
  const [a, b] = [{}, {}];
  vm.play(program.timeline("go"), a, { args: { c: "#0000", e: "quadIn", t: 2, p: { x: 4, y: 5 } } });
  vm.play(program.timeline("go"), b, { args: [{ r: 0, g: 1, b: 1 }, "steps(2)", 1.5, 9] });
  vm.tick(1);
  assert.deepEqual(a, { r: 0.75, g: 0.75, b: 0.75, a: 0.75, x: 4, y: 5 });
  assert.deepEqual(b, { r: 0.5, g: 1, b: 1, a: 1, x: 9, y: 9 });
});

test("tracks another object, and turns to `else` once that is removed", () => {
  const { vm, program } = setUp("timeline home(prey: entity) { to translateX track prey else 0 over 2s }");
  const [missile, prey] = [{ x: 0 }, { x: 100 }];
  vm.play(program.timeline("home"), missile, { args: { prey } });
  vm.tick(0.5);
  prey.x = 200;
  vm.tick(0.5);
  assert.deepEqual([missile.x, prey], [100, { x: 200 }]);
  vm.remove(prey);
  vm.tick(0.5);
  assert.equal(missile.x, 0);
});

test("a crowd's values are right after the memory has grown", () => {
  const { vm, program } = setUp(SLIDE);
  const crowd = vm.bindArray("Transform", ["x", "y"], 1000);
  const before = crowd.values;
  before[2 * 999 + 1] = 8;
  vm.playMany(program.timeline("go"), [0, 999], { stagger: 0.25 });
  vm.bindArray("Ballast", ["a"], before.buffer.byteLength);
  assert.equal(before.length, 0);
  vm.tick(0.5);
  assert.deepEqual([crowd.values[0], ...crowd.values.subarray(-2)], [50, 25, 6]);
  assert.throws(() => vm.play(program.timeline("go"), 1000), { code: "deadEntity" });
});

test("an index can track an object", () => {
  const { vm, program } = setUp("timeline home(prey: entity) { to translateXY track prey over 1s }");
  const crowd = vm.bindArray("Transform", ["x", "y"], 2);
  vm.play(program.timeline("home"), 1, { args: [{ x: 10, y: 20 }] });
  vm.tick(0.5);
  assert.deepEqual([...crowd.values], [0, 0, 5, 10]);
});

test("an overlay leaves nothing behind, and a fade mixes both sides", () => {
  const { vm, program } = setUp(`
    timeline flash { overlay; to alpha 0 over 1s }
    timeline low { channel c; to translateX 0 from 0 over 9s }
    timeline high { channel c; to translateX 8 from 8 over 9s }`);
  const sprite = { a: 0.5 };
  vm.play(program.timeline("flash"), sprite);
  vm.play(program.timeline("low"), sprite);
  vm.tick(0.5);
  assert.equal(sprite.a, 0.25);
  const high = vm.play(program.timeline("high"), sprite, { fade: 2 });
  assert.equal(vm.play(program.timeline("high"), sprite, { fade: 2 }), high);
  vm.tick(1);
  assert.deepEqual(sprite, { a: 0.5, x: 4 });
});

test("calls extern eases and interpolators", () => {
  const { vm, program } = setUp(`
    extern ease half
    extern property zoom: float
    timeline go { to translateX 8 over 1s half; to zoom 16 over 1s }`);
  assert.throws(() => vm.play(program.timeline("go"), {}), /half|zoom/);
  vm.registerEase("half", (t) => t / 2);
  vm.registerInterpolator("zoom", ([from], [to], weight, out) => (out[0] = from * (to / from) ** weight));
  const camera = { x: 0, zoom: 1 };
  vm.play(program.timeline("go"), camera);
  vm.tick(0.5);
  assert.deepEqual(camera, { x: 2, zoom: 4 });
});

test("`to` moves any numbers in doubles, and a later one takes over just its own", async () => {
  const vm = tween.createVm();
  const thing = { x: 0, scale: { y: 1 } };
  const first = vm.to(thing, { x: 0.1, scale: { y: 5 } }, 2);
  vm.tick(1);
  assert.ok(Math.abs(thing.x - 0.05) < 1e-8, "the weight is a float");
  assert.equal(thing.scale.y, 3);
  const second = vm.to(thing, { "scale.y": 7 }, 2, { ease: "quadIn" });
  vm.tick(1);
  assert.deepEqual(thing, { x: 0.1, scale: { y: 4 } });
  assert.equal(await first.ended, "cancelled");
  vm.finish(thing);
  vm.tick(0);
  assert.deepEqual([thing.scale.y, await second.ended], [7, "finished"]);
});

test("a spring follows the damped oscillator, and ends on its goal", () => {
  const vm = tween.createVm();
  const thing = { x: 0 };
  vm.spring(thing, { x: 1 }, { period: 2 * Math.PI });
  vm.tick(1);
  near(thing.x, 1 - 2 / Math.E);
  vm.tick(20);
  assert.equal(thing.x, 1);
});

test("the result does not depend on the frame rate", () => {
  const results = [1, 7, 60, 240].map((ticks) => {
    const { vm, program } = setUp(`import "std/motion"
      timeline go { to translateXY (90, 30) with spring(0.7s, 0.4); adjust rotation 1turn over 3s elasticOut }`);
    const sprite = {};
    vm.play(program.timeline("go"), sprite);
    vm.play(program.timeline("pulse"), sprite, { times: Infinity });
    for (let i = 0; i < ticks; ++i) vm.tick(0.7 / ticks);
    return sprite;
  });
  assert.ok(results[0].x > 45);
  for (const result of results) assert.deepEqual(result, results[0]);
});
