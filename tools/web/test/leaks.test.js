// Nothing stays behind, in JavaScript's heap or in the WebAssembly's memory. It needs `node --expose-gc`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { setUp, tween } from "./support.js";

const SOURCE = `
  timeline go(friend: entity) { channel c; to translateX track friend over 1s; emit hi }
  timeline flash { overlay; to alpha 0 over 1s }`;

async function collect() {
  for (let i = 0; i < 4; ++i) {
    await setTimeout(1);
    globalThis.gc();
  }
  await setTimeout(1);
}

/** Gives weak references to all that it has played on. */
function playSome(vm, program) {
  const all = Array.from({ length: 100 }, () => ({ x: 0, level: 0 }));
  all.forEach((it, i) => {
    const args = { friend: all[(i + 1) % all.length] };
    vm.play(program.timeline("go"), it, { args }).on("hi", () => it);
    vm.play(program.timeline("go"), it, { args, fade: 3, restart: true, tag: "all" });
    vm.play(program.timeline("flash"), it, { keep: i % 2 === 0 }).release();
    vm.to(it, { level: 1 }, 1).onEnd(() => it);
  });
  return all.map((it) => new WeakRef(it));
}

const alive = (references) => references.filter((it) => it.deref()).length;

test("a Vm holds objects while they play, and no longer", async () => {
  const { vm, program } = setUp(SOURCE);
  const references = playSome(vm, program);
  vm.tick(0.5);
  await collect();
  assert.equal(alive(references), 100);
  vm.tick(5);
  await collect();
  assert.equal(alive(references), 0);
  assert.ok(vm.isIdle);
});

test("a Vm's memory stops growing while objects and programs come and go", async () => {
  const vm = tween.createVm();
  const inUseAfter = async (rounds) => {
    for (let i = 0; i < rounds; ++i) {
      playSome(vm, tween.compile(`${SOURCE}\ntimeline t${i % 10} { step 1s }`));
      vm.tick(5);
    }
    await collect();
    // It looks for programs that nothing holds every few seconds of frames.
    for (let i = 0; i < 300; ++i) vm.tick(1 / 60);
    return tween.bytesInUse;
  };
  const warm = await inUseAfter(100);
  await inUseAfter(100);
  const grown = (await inUseAfter(100)) - warm;
  assert.ok(grown < 3000, `it has grown by ${grown} bytes`);
});

test("a Vm that is dropped in mid-play is freed, with its program and its arrays", async () => {
  const use = () => {
    const { vm, program } = setUp(SOURCE);
    vm.bindArray("Color", ["a"], 100_000);
    const references = playSome(vm, program);
    vm.tick(0.5);
    return references;
  };
  use();
  await collect();
  const before = tween.bytesInUse;
  const references = use();
  assert.ok(tween.bytesInUse > before + 400_000);
  await collect();
  assert.equal(alive(references), 0);
  assert.ok(Math.abs(tween.bytesInUse - before) < 100);
});

test("`dispose` frees at once, and ends what played", async () => {
  await collect();
  const before = tween.bytesInUse;
  const { vm, program } = setUp(SOURCE);
  const crowd = vm.bindArray("Color", ["a"], 1000);
  const { ended } = vm.play(program.timeline("flash"), 3);
  program.dispose();
  vm.tick(0.5);
  assert.throws(() => vm.play(program.timeline("flash"), 3), /disposed/);
  vm.dispose();
  assert.ok(Math.abs(tween.bytesInUse - before) < 100);
  assert.deepEqual([await ended, crowd.values.length], ["cancelled", 0]);
  assert.throws(() => vm.tick(1), /disposed/);
});
