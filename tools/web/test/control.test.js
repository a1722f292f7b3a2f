// Control, listeners, snapshots and hot reload.

import assert from "node:assert/strict";
import { test } from "node:test";

import { setUp, tween } from "./support.js";

const RAMP = `timeline ramp(far: float = 100) {
  to translateX far / 2 over 5s
  step emit half
  label late
  to translateX far over 5s
  onCancel dropped
}`;

function ramp(options) {
  const { vm, program } = setUp(RAMP);
  const sprite = { x: 0 };
  return { vm, program, sprite, playback: vm.play(program.timeline("ramp"), sprite, options) };
}

test("pauses, seeks, reverses and finishes", () => {
  const { vm, sprite, playback } = ramp();
  const after = (control) => {
    control();
    vm.tick(1);
    return Math.round(sprite.x);
  };
  assert.equal(
    after(() => playback.setSpeed(2)),
    20,
  );
  assert.equal(
    after(() => playback.pause()),
    20,
  );
  assert.equal(
    after(() => playback.seek("late")),
    50,
  );
  assert.equal(
    after(() => playback.resume().setSpeed(-1)),
    40,
  );
  assert.equal(
    after(() => playback.setArgument("far", 200)),
    60,
  );
  assert.deepEqual([playback.info.elapsed, playback.info.length, playback.info.speed], [3, 10, -1]);
  assert.equal(
    after(() => playback.setSpeed(1).finish()),
    200,
  );
  assert.equal(
    after(() => playback.seek(0)),
    200,
    "once it is gone, its controls do nothing",
  );
  assert.equal(playback.info, undefined);
});

test("a kept playback can be sought after its end, until it is released", async () => {
  const { vm, sprite, playback } = ramp({ keep: true });
  vm.tick(11);
  assert.equal(await playback.ended, "finished");
  playback.seek(1).pause();
  vm.tick(1);
  assert.equal(sprite.x, 10);
  playback.finish().release();
  vm.tick(1);
  assert.deepEqual([sprite.x, vm.playbackCount], [100, 0]);
});

test("sets weights and counts of cycles", () => {
  const { vm, sprite, playback } = ramp({ weight: 0.5 });
  vm.tick(5);
  assert.equal(sprite.x, 25);
  playback.pause().setWeight(0, 2).setTimes(3);
  vm.tick(1);
  assert.deepEqual([sprite.x, playback.info.length], [12.5, 30]);
});

test("a tag groups timelines, timers and `to`", () => {
  const { vm, sprite, playback } = ramp({ tag: "menu" });
  const volume = { level: 0 };
  const log = [];
  vm.to(volume, { level: 2 }, 2, { tag: "menu" });
  vm.after(1, () => log.push("timer"), { tag: "menu" });
  vm.onEnd("menu", () => log.push(`all at ${vm.now}`));
  vm.pause("menu");
  vm.tick(5);
  assert.deepEqual([sprite.x, volume.level, vm.playbacks("menu").length], [0, 0, 3]);
  assert.deepEqual(vm.playbacks(sprite), [playback]);
  vm.resume("menu");
  vm.tick(20);
  assert.deepEqual(log, ["timer", "all at 15"]);
  assert.deepEqual([sprite.x, volume.level, vm.isAnimating("menu")], [100, 2, false]);
});

test("clocks scale what plays on them", () => {
  const { vm, program } = setUp(RAMP);
  const world = vm.addClock();
  const slow = vm.addClock(world);
  [world.rate, slow.rate] = [4, 0.5];
  const sprite = {};
  vm.play(program.timeline("ramp"), sprite, { clock: slow });
  vm.tick(1.25);
  assert.deepEqual([sprite.x, slow.rate], [25, 0.5]);
});

test("a play in a listener begins at the event's moment, and loses no time", () => {
  const { vm, program, playback } = ramp();
  const [second, third] = [{}, { level: 0 }];
  playback.on("half", () => vm.play(program.timeline("ramp"), second));
  playback.onEnd(() => vm.to(third, { level: 10 }, 10));
  vm.tick(12.5);
  assert.deepEqual([second.x, third.level], [75, 2.5]);
});

test("`settle` brings another object to the event's moment", () => {
  const { vm, program, playback } = ramp();
  const other = {};
  vm.play(program.timeline("ramp"), other, { speed: 0.5 });
  let seen;
  playback.on("half", () => {
    vm.settle(other);
    seen = other.x;
  });
  vm.tick(9);
  assert.equal(seen, 25);
});

test("a listener that throws costs the others nothing", () => {
  const { vm, sprite } = ramp();
  let heard = 0;
  const stop = vm.on("half", () => vm.tick(1));
  vm.on("half", () => ++heard);
  assert.throws(() => vm.tick(7.5), { code: "notAllowed" });
  assert.deepEqual([heard, sprite.x], [1, 75]);
  stop();
  vm.tick(2.5);
  assert.equal(sprite.x, 100);
});

test("an object that is removed is not touched again, and its event names it though another has its row", () => {
  const { vm, program, sprite } = ramp();
  const dropped = [];
  vm.on("dropped", (target) => dropped.push(target));
  vm.tick(2.5);
  vm.remove(sprite);
  const heir = { x: 50 };
  vm.play(program.timeline("ramp"), heir);
  for (let i = 0; i < 3; ++i) vm.tick(2.5);
  assert.deepEqual([sprite.x, heir.x, dropped.length], [25, 75, 1]);
  assert.equal(dropped[0], sprite);
});

test("a snapshot brings back playbacks that have ended since", async () => {
  const { vm, program, sprite, playback } = ramp();
  vm.tick(2.5);
  const snapshot = vm.save();
  vm.tick(20);
  const later = vm.play(program.timeline("ramp"), {});
  vm.restore(snapshot, program);
  sprite.x = 25;
  assert.deepEqual([playback.state, await later.ended, vm.now], ["playing", "cancelled", 2.5]);
  vm.tick(5);
  assert.equal(sprite.x, 75);
});

test("stored bytes resume in another Vm, on the objects that it is given", () => {
  const { vm, program, sprite } = ramp({ args: [40] });
  vm.tick(2.5);
  const snapshot = vm.save();
  assert.deepEqual(vm.targetsOf(snapshot), [sprite]);

  const [other, copy] = [tween.createVm(), { ...sprite }];
  assert.throws(() => other.restore(snapshot.slice(), program), /objects|bound/);
  other.restore(snapshot.slice(), tween.load(program.bytes), [copy]);
  other.tick(5);
  assert.deepEqual([copy.x, sprite.x], [30, 10]);
  other.tick(5);
  assert.equal(other.playbackCount, 0);
});

test("a damaged snapshot is refused, and changes nothing", () => {
  const { vm, program, sprite } = ramp();
  const snapshot = vm.save().slice(0, -3);
  vm.tick(2.5);
  assert.throws(() => vm.restore(snapshot, program), { code: "invalidData" });
  vm.tick(2.5);
  assert.equal(sprite.x, 50);
});

test("a reload goes on at the same time, with new fields too, and names what cannot go on", () => {
  const { vm, program, sprite, playback } = ramp();
  vm.tick(2);
  const edited = tween.compile(`timeline ramp(far: float = 100) {
    to translateXY (8, 16) from 0 over 8s
  }`);
  assert.deepEqual(vm.reload(program, edited), []);
  vm.tick(2);
  assert.deepEqual(sprite, { x: 4, y: 8 });
  assert.equal(playback.timeline, edited.timeline("ramp"));

  const [casualty] = vm.reload(edited, tween.compile("timeline other { step 1s }"));
  assert.equal(casualty.playback, playback);
  assert.match(casualty.reason, /ramp/);
});
