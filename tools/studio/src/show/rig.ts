// The plan for an imported model: one clip that loops, those that it is fading from, and others by weight on top.

import type { Program, Timeline } from "tween-vm/runtime";

import type { Setup } from "./setup.js";
import type { Cue, Plan } from "./troupe.js";

const BODY = "the body";
/** By then an older clip has next to no part. */
const MOST_FADES = 4;

export class Rig {
  /** The last is the current one, and begins at 0. */
  private clips: { name: string; at: number; fade: number }[] = [];
  /** How long it has played before that. */
  private age = 0;

  /** The importer's last timeline is the rest pose. */
  static clipsOf(program: Program): readonly Timeline[] {
    return program.timelines.slice(0, -1);
  }

  /** Crossfades to a clip, `time` into the current one. */
  pick(name: string, time: number, fade: number): void {
    const earlier = this.clips.slice(-MOST_FADES).map((it) => ({ ...it, at: it.at - time }));
    this.clips = [...earlier, { name, at: 0, fade }];
    this.age += time;
  }

  planOf(program: Program, current: string, { weights }: Setup): Plan {
    if (this.clips.at(-1)?.name !== current) this.clips = [{ name: current, at: 0, fade: 0 }];
    const rest = program.timeline("rest");
    const cast = Object.fromEntries(rest.parameters.map(({ name }) => [name, name]));
    // With a weight, a joint that a clip lacks goes back to the rest pose. A clip of no length is a pose, which is held.
    const cueOf = (timeline: string, at: number, on: string, weight: number, fade = 0): Cue => {
      const repeats = program.timeline(timeline).length > 0 ? { times: Infinity } : { keep: true };
      return { timeline, at, on, args: {}, cast, options: { weight, fade, restart: true, ...repeats } };
    };
    const layers = Object.entries(weights).map(([name, weight]) => {
      const { length } = program.timeline(name);
      return { ...cueOf(name, 0, `the layer ${name}`, weight), phase: length && this.age % length };
    });
    const cues = [
      { timeline: rest.name, at: this.clips[0].at, on: "the rest pose", args: {}, cast, options: {} },
      ...this.clips.map((it, i) => cueOf(it.name, it.at, BODY, 1, i > 0 ? it.fade : 0)),
      ...layers,
    ];
    const names = new Set([...Object.keys(cast), ...cues.map((it) => it.on ?? BODY)]);
    const actors = [...names].map((name) => ({ name, home: [0, 0] as const }));
    return { program, cues, actors, crowd: 0, spread: 0, seed: 1, isTinted: false, isEndless: true };
  }
}
