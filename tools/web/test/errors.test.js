// Bad input gets an error that names the cause, and what plays goes on.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CompileError, TweenError } from "tween-vm";
import * as runtime from "tween-vm/runtime";

import { setUp, tween } from "./support.js";

const GO = "timeline go(far: float = 8, tone: color = #fff) { to translateX far over 1s; set color tone }";

test("a compile error has its diagnostics", () => {
  assert.throws(
    () => tween.compile("timeline é {\n  to translateX 1 over 1s easeOutQuad\n}", { path: "a.tween" }),
    (error) => {
      assert.ok(error instanceof CompileError && error instanceof Error);
      const [{ file, line, column, length, message, fix }] = error.diagnostics;
      assert.deepEqual([file, line, column, length], ["a.tween", 2, 27, 11]);
      assert.deepEqual([message, fix], ["there is no ease called 'easeOutQuad'", "did you mean 'quadOut'?"]);
      return error.message.startsWith("a.tween:2:27: error:");
    },
  );
});

test("imports come from `files`, and warnings stay with the program", () => {
  const source = 'import "../lib/b.tween"\ntimeline go { run turn }';
  const files = { "lib/b.tween": "timeline turn { set rotation 90 }" };
  const { warnings } = tween.compile(source, { path: "ui/a.tween", files });
  assert.deepEqual(
    warnings.map((it) => [it.severity, it.file]),
    [["warning", "lib/b.tween"]],
  );
  assert.throws(() => tween.compile(source), /not among the `files`/);
});

test("a file as it was saved compiles to the same bytes", () => {
  const clean = "timeline é {\n  to alpha 0 over 1s\n}\n";
  const saved = "\uFEFF" + clean.replaceAll("\n", "\r\n").replace("  ", "\t");
  for (const source of [saved, Buffer.from(saved), Buffer.from(saved, "utf16le")]) {
    assert.deepEqual(tween.compile(source).bytes, tween.compile(clean).bytes);
  }
});

test("deep nesting is an error, and does not overflow the stack", () => {
  assert.throws(() => tween.compile(`const a = ${"(".repeat(100_000)}1`), CompileError);
  const runs = Array.from({ length: 63 }, (_, i) => `timeline t${i + 1} { run t${i} }`);
  const deepest = `timeline t0 { to alpha ${"(".repeat(60)}0${")".repeat(60)} over 1s }`;
  assert.equal(tween.compile([deepest, ...runs].join("\n")).timeline("t63").length, 1);
});

test("the runtime has no compiler, and plays what the compiler made", async () => {
  const { bytes } = tween.compile(GO);
  const small = await runtime.init();
  assert.equal(small.compile, undefined);
  const [vm, sprite] = [small.createVm(), {}];
  vm.play(small.load(bytes.buffer).timeline("go"), sprite);
  vm.tick(0.5);
  assert.equal(sprite.x, 4);
});

test("bytecode that is cut short or changed is refused", () => {
  const { bytes } = tween.compile(GO);
  for (let size = 0; size < bytes.length; ++size) assert.throws(() => tween.load(bytes.subarray(0, size)), TweenError);
  assert.throws(() => tween.load(bytes.map((byte, i) => (i === 40 ? ~byte : byte))), { code: "invalidData" });
});

test("each wrong call is refused with its cause", () => {
  const { vm, program } = setUp(GO);
  const go = program.timeline("go");
  const sprite = { x: 0 };
  const playback = vm.play(go, sprite);
  const calls = [
    [() => program.timeline("og"), /no timeline called 'og'/],
    [() => vm.play("go", {}), /must come from a program/],
    [() => vm.play(go, null), /object or an index, not null/],
    [() => vm.play(go, 1.5), /whole number/],
    [() => vm.play(go, 0), /beyond its array/],
    [() => vm.play(go, { x: "3px" }), /'x' must be a number, not "3px"/],
    [() => vm.play(go, {}, { sped: 2 }), /no option called 'sped'/],
    [() => vm.play(go, {}, { speed: NaN }), /speed must be a number/],
    [() => vm.play(go, {}, { delay: -1 }), /delay/],
    [() => vm.play(go, {}, { args: { fra: 1 } }), /no parameter called 'fra'/],
    [() => vm.play(go, {}, { args: { far: [1, 2] } }), /far/],
    [() => vm.play(go, {}, { args: { far: Infinity } }), /far/],
    [() => vm.play(go, {}, { args: { tone: "red" } }), /not a colour/],
    [() => vm.play(go, {}, { paths: { "Transform.x": "position.x" } }), /no 'position'/],
    [() => vm.play(go, {}, { clock: tween.createVm().addClock() }), /this Vm's addClock/],
    [() => vm.to(sprite, { z: 1 }, 1), /no 'z'/],
    [() => vm.to(sprite, { x: 1 }, 1, { ease: "power2.out" }), /not an ease/],
    [() => vm.to(sprite, { x: 1 }, 1, { ease: "bezier(1)" }), /no ease 'bezier'/],
    [() => vm.to(sprite, { x: 1 }, -1), /length|negative/],
    [() => vm.tick(), /must be a number, not undefined/],
    [() => vm.tick(-1), /from 0 to/],
    [() => vm.bindArray("Transform", ["x"], 2 ** 31), /memory/],
    [() => playback.seek("nowhere"), /nowhere/],
    [() => tween.load("bytes"), /ArrayBuffer/],
  ];
  for (const [call, message] of calls) assert.throws(call, { name: "TweenError", message }, String(call));
  vm.tick(0.5);
  assert.deepEqual([sprite.x, vm.playbackCount], [4, 1]);
});

test("a setter that throws is reported by the tick, and other objects still move", () => {
  const { vm, program } = setUp(GO);
  const all = [{ x: 0 }, { x: 0 }, { x: 0 }];
  vm.playMany(program.timeline("go"), all);
  Object.freeze(all[1]);
  assert.throws(() => vm.tick(0.5), TypeError);
  assert.deepEqual(
    all.map((it) => it.x),
    [4, 0, 4],
  );
});

test("a play with other paths leaves alone what is playing on the object", () => {
  const { vm, program } = setUp(`
    timeline go { to translateX 100 over 1s }
    timeline chase(it: entity) { to translateX track it over 1s }`);
  const paths = { "Transform.x": "place.x" };
  const [prey, hunter] = [{ x: 0, place: { x: 0 } }, { place: { x: 0 } }];
  vm.play(program.timeline("go"), prey);
  assert.throws(() => vm.play(program.timeline("go"), prey, { paths }), /Transform.x of this target is in use as 'x'/);
  vm.play(program.timeline("chase"), hunter, { paths, args: [prey], delay: 1 });
  for (const seconds of [1, 1]) vm.tick(seconds);
  assert.deepEqual([prey, hunter], [{ x: 100, place: { x: 0 } }, { place: { x: 100 } }]);
});

test("a NaN in an object is written over", () => {
  const { vm, program } = setUp("timeline go { to translateX 100 from 0 over 1s }");
  const sprites = Array.from({ length: 100 }, () => ({ x: NaN, level: 0 }));
  for (const some of [sprites.slice(0, 1), sprites.slice(1)]) {
    vm.playMany(program.timeline("go"), some);
    vm.to(some[0], { level: 5 }, 1);
    vm.tick(0.5);
    some[0].level = NaN;
    vm.tick(0.5);
    assert.deepEqual(some[0], { x: 100, level: 5 });
  }
});

test("an error comes out of the tick of its own Vm", () => {
  const { vm, program } = setUp(GO);
  vm.play(program.timeline("go"), Object.freeze({}));
  tween.createVm().tick(1);
  assert.throws(() => vm.tick(1), TypeError);
});

test("advice on binding is for JavaScript", () => {
  const { vm, program } = setUp(GO);
  assert.throws(() => vm.play(program.timeline("go"), 3), /vm.bindArray\("Transform", fields, count\)$/);
});
