// The workloads in tween-vm, as ../swarm.cpp and ../crowds.cpp have them.

import { init } from "tween-vm";

/** @import { Target, Vm } from "tween-vm" */
/** @typedef {Record<string, number>} Thing */
/**
 * Starts them all. `tick` goes to a time, and `xs` gives each one's x, if that is not in the things.
 * @typedef {(things: Thing[]) => {tick: (seconds: number) => void, xs?: () => number[]}} Workload
 */

/** @type {(low: number, high: number) => number} */
export const uniform = (low, high) => low + Math.random() * (high - low);

const tween = await init();
const program = tween.compile(`
  component Sprite { x, y, size = 1, alpha = 1 }
  property place = (Sprite.x, Sprite.y)

  timeline swarm(a: vec3, b: vec3, p: quat, q: quat, s: vec3, t: vec3) {
    channel motion
    to translate3D b from a over 1s quadInOut
    to rotate3D q from p over 1s quadInOut
    to scale3D t from s over 1s quadInOut
    pingPong
  }

  timeline sequence {
    adjust place (100, 50) over 0.5s quadOut
    to Sprite.alpha 0.2 over 0.3s
    step
    to Sprite.size 2 over 0.4s elasticOut
    step 0.2s
    to place start over 0.6s bounceOut
    to Sprite.alpha 1 over 0.6s sineInOut
    to Sprite.size 1 over 0.6s sineInOut
    loop
  }

  timeline churn(target: vec2) { to place target over 1s quadOut }`);

/** @type {(length: number) => number[]} */
const numbers = (length) => Array.from({ length }, () => uniform(0.1, 1));

/** @type {Record<string, (vm: Vm, target: Target) => void>} */
const STARTS = {
  swarm(vm, target) {
    vm.play(program.timeline("swarm"), target, { args: [3, 3, 4, 4, 3, 3].map(numbers), speed: uniform(0.5, 1.5) });
  },
  sequence(vm, target) {
    vm.play(program.timeline("sequence"), target).seek(uniform(0, 1.7));
  },
  churn(vm, target) {
    const length = uniform(0.2, 0.6);
    /** @type {() => void} */
    const hop = () => {
      vm.play(program.timeline("churn"), target, { args: [[uniform(0, 500), uniform(0, 500)]], length }).onEnd(hop);
    };
    hop();
  },
};

/** @type {(name: string) => Workload} */
export const onObjects = (name) => (things) => {
  const vm = tween.createVm();
  for (const thing of things) STARTS[name](vm, thing);
  return { tick: (seconds) => vm.tick(seconds - vm.now) };
};

/** @type {(name: string) => Workload} */
export const onArray = (name) => (things) => {
  const vm = tween.createVm();
  const fields = Object.keys(things[0]);
  const crowd = vm.bindArray(program.timeline(name).fields[0].component, fields, things.length);
  crowd.values.set(things.flatMap(Object.values));
  for (const index of things.keys()) STARTS[name](vm, index);
  return {
    tick: (seconds) => vm.tick(seconds - vm.now),
    xs: () => things.map((_, index) => crowd.values[index * fields.length]),
  };
};
