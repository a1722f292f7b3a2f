// Usage: node compare.js [TWEEN_BENCH]
//
// Times swarm, sequence and churn in tween-vm, GSAP and tween.js, and with TWEEN_BENCH prints the native figures beside
// them. The other two have no slerp, so their swarm moves a rotation's four parts separately, which costs less.

import { execFileSync } from "node:child_process";
import { log, table } from "node:console";
import { performance } from "node:perf_hooks";
import { argv, version } from "node:process";

import { Easing, Group, Tween } from "@tweenjs/tween.js";
import { gsap } from "gsap";

import { onArray, onObjects, uniform } from "./ours.js";

/** @import { Thing, Workload } from "./ours.js" */

const BODY = ["x", "y", "z", "qx", "qy", "qz", "qw", "scaleX", "scaleY", "scaleZ"];

/** @type {() => Thing} */
const body = () => Object.fromEntries(BODY.map((field) => [field, uniform(0.1, 1)]));
/** @type {() => Thing} */
const sprite = () => ({ x: 3, y: 4, size: 1, alpha: 1 });

/** @type {(start: (thing: Thing) => void) => Workload} */
const inGsap = (start) => (things) => {
  gsap.globalTimeline.clear();
  gsap.ticker.remove(gsap.updateRoot);
  const origin = gsap.globalTimeline.time();
  things.forEach(start);
  return { tick: (seconds) => gsap.updateRoot(origin + seconds) };
};

/** @type {(start: (thing: Thing, group: Group, now: () => number) => void) => Workload} */
const inTweenJs = (start) => (things) => {
  const group = new Group();
  let now = 0;
  for (const thing of things) start(thing, group, () => now);
  return { tick: (seconds) => group.update((now = 1000 * seconds)) };
};

/** @type {Record<string, {count: number, make: () => Thing, gsap: Workload, tweenJs: Workload}>} */
const WORKLOADS = {
  swarm: {
    count: 70_000,
    make: body,
    gsap: inGsap((thing) => {
      gsap.to(thing, { ...body(), duration: 1 / uniform(0.5, 1.5), ease: "power1.inOut", yoyo: true, repeat: -1 });
    }),
    tweenJs: inTweenJs((thing, group) => {
      const tween = new Tween(thing, group).to(body(), 1000 / uniform(0.5, 1.5));
      tween.easing(Easing.Quadratic.InOut).yoyo(true).repeat(Infinity).start(0);
    }),
  },
  sequence: {
    count: 70_000,
    make: sprite,
    gsap: inGsap((thing) => {
      gsap
        .timeline({ repeat: -1 })
        .to(thing, { x: 103, y: 54, duration: 0.5, ease: "power1.out" }, 0)
        .to(thing, { alpha: 0.2, duration: 0.3, ease: "none" }, 0)
        .to(thing, { size: 2, duration: 0.4, ease: "elastic.out" }, 0.5)
        .to(thing, { x: 3, y: 4, duration: 0.6, ease: "bounce.out" }, 1.1)
        .to(thing, { alpha: 1, size: 1, duration: 0.6, ease: "sine.inOut" }, 1.1)
        .time(uniform(0, 1.7));
    }),
    tweenJs: inTweenJs((thing, group) => {
      /** @type {(goal: Thing, length: number, ease: (t: number) => number) => Tween<Thing>} */
      const to = (goal, length, ease) => new Tween(thing, group).to(goal, length).easing(ease);
      const out = to({ x: 103, y: 54 }, 500, Easing.Quadratic.Out);
      const dim = to({ alpha: 0.2 }, 300, Easing.Linear.None);
      const grow = to({ size: 2 }, 400, Easing.Elastic.Out);
      const back = to({ x: 3, y: 4 }, 600, Easing.Bounce.Out).delay(200);
      out.chain(grow.chain(back.chain(out, dim), to({ alpha: 1, size: 1 }, 600, Easing.Sinusoidal.InOut).delay(200)));
      const phase = -uniform(0, 1700);
      out.start(phase);
      dim.start(phase);
    }),
  },
  churn: {
    count: 10_000,
    make: sprite,
    gsap: inGsap((thing) => {
      const duration = uniform(0.2, 0.6);
      /** @type {() => void} */
      const hop = () => {
        gsap.to(thing, { x: uniform(0, 500), y: uniform(0, 500), duration, ease: "power1.out", onComplete: hop });
      };
      hop();
    }),
    tweenJs: inTweenJs((thing, group, now) => {
      const length = uniform(200, 600);
      /** @type {() => void} */
      const hop = () => {
        const tween = new Tween(thing, group).to({ x: uniform(0, 500), y: uniform(0, 500) }, length);
        tween.easing(Easing.Quadratic.Out).onComplete(() => {
          group.remove(tween);
          hop();
        });
        tween.start(now());
      };
      hop();
    }),
  },
};

/**
 * Nanoseconds per entity per tick: the best of several rounds.
 * @param {Workload} workload
 * @param {Thing[]} things
 * @returns {number}
 */
function measure(workload, things) {
  const ticks = 30;
  const { tick, xs = () => things.map((thing) => thing.x) } = workload(things);
  let best = Infinity;
  for (let round = 0; round < 5; ++round) {
    const before = xs();
    const began = performance.now();
    for (let i = 1; i <= ticks; ++i) tick((round * ticks + i) / 60);
    best = Math.min(best, ((performance.now() - began) * 1e6) / ticks / things.length);
    const moved = xs().filter((x, i) => x !== before[i]).length;
    if (moved < things.length / 2) throw new Error(`only ${moved} of ${things.length} entities have moved`);
  }
  return Number(best.toFixed(1));
}

/** @type {Record<string, {vm: number, plain: number}>} */
const native = argv[2]
  ? JSON.parse(execFileSync(argv[2], ["--json", "--only", Object.keys(WORKLOADS).join()], { encoding: "utf8" }))
  : {};

log(`ns per entity per tick; GSAP ${gsap.version}, Node ${version}`);
const rows = Object.entries(WORKLOADS).map(([name, it]) => {
  const [array, objects, tweenJs, greenSock] = [onArray(name), onObjects(name), it.tweenJs, it.gsap].map((workload) =>
    measure(workload, Array.from({ length: it.count }, it.make)),
  );
  /** @type {(ours: number) => number} */
  const timesAsFast = (ours) => Number((Math.min(tweenJs, greenSock) / ours).toFixed(1));
  return [
    name,
    {
      ...(argv[2] && { native: native[name].vm, "plain C++": native[name].plain }),
      array,
      objects,
      "tween.js": tweenJs,
      GSAP: greenSock,
      "× on an array": timesAsFast(array),
      "× on objects": timesAsFast(objects),
    },
  ];
});
table(Object.fromEntries(rows));
gsap.globalTimeline.clear();
gsap.ticker.sleep();
