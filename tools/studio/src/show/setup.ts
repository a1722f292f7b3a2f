// What the user has chosen for one file, and the plan that comes of it.

import type { Parameter, Program, Timeline } from "tween-vm/runtime";

import { conform } from "../files/storage.js";
import { clamp } from "../support.js";
import type { Sheet } from "../tools/protocol.js";
import type { Actor, Point } from "./show.js";
import type { Cue, Plan } from "./troupe.js";

export const MOST_ENTITIES = 10_000;
export const POINTER = "the pointer";
const CELL = 56;

const USUAL = {
  timeline: "",
  /** By `keyOf`. */
  values: {} as Record<string, unknown>,
  count: 1,
  spread: 0.5,
  /** "grid", "row" or "together". */
  layout: "grid",
  seed: 1,
  /** "square", "circle", "arrow", "text" or "image". */
  shape: "square",
  text: "tween",
  hasPaths: true,
  hasOnionSkin: false,
  /** For a model: the seconds of a crossfade, and the weights of the clips that are mixed in. */
  fade: 0.3,
  weights: {} as Record<string, number>,
};
export type Setup = typeof USUAL;

/** From storage or a link, which may have anything. */
export function setupFrom(given: unknown): Setup {
  const it = conform(structuredClone(USUAL), given);
  const whole = (value: number, most: number): number => clamp(Math.round(value), 1, most);
  return {
    ...it,
    count: whole(it.count, MOST_ENTITIES),
    seed: whole(it.seed, 1e9),
    spread: clamp(it.spread, 0, 1000),
    text: it.text.slice(0, 200),
  };
}

/** The one chosen; or else the last, which is the file's own if it has any. */
export function timelineOf(program: Program, setup: Setup): Timeline | undefined {
  return program.timelines.find((it) => it.name === setup.timeline) ?? program.timelines.at(-1);
}

/** A value that has been chosen gives way when the source gets another default. */
export function keyOf(timeline: Timeline, { name, type, defaultValue = [] }: Parameter): string {
  return `${timeline.name}(${name}: ${type} = ${defaultValue.join()})`;
}

/** For a parameter that has no default. */
const STAND_INS: Record<Parameter["type"], readonly number[] | string> = {
  float: [100],
  vec2: [100, 0],
  vec3: [2, 1, 0],
  vec4: [1, 1, 1, 1],
  color: [1, 0.3, 0.3, 1],
  quat: [0, 0.6, 0, 0.8],
  time: [1],
  ease: "quadOut",
  entity: POINTER,
};

/** What a parameter has until the user gives another: numbers, an ease, or an actor's name. "" is an ease's default. */
export function usualValueOf(timeline: Timeline, { name, type, defaultValue }: Parameter): readonly number[] | string {
  if (type === "entity") return timeline.fields.some((it) => it.entity === name) ? name : POINTER;
  return defaultValue === undefined ? STAND_INS[type] : type === "ease" ? "" : defaultValue;
}

export function chosenValueOf(
  setup: Setup,
  timeline: Timeline,
  parameter: Parameter,
): readonly number[] | string | undefined {
  const value = setup.values[keyOf(timeline, parameter)];
  const usual = usualValueOf(timeline, parameter);
  if (typeof usual === "string") return typeof value === "string" ? value : undefined;
  const fits = Array.isArray(value) && value.length === usual.length && value.every(Number.isFinite);
  return fits && !parameter.isFixed ? (value as number[]) : undefined;
}

export function cueOf(setup: Setup, timeline: Timeline, at: number, options: Cue["options"]): Cue {
  const args: [string, Cue["args"][string]][] = [];
  const cast: [string, string][] = [];
  for (const it of timeline.parameters) {
    const value = chosenValueOf(setup, timeline, it) ?? (it.defaultValue ? "" : usualValueOf(timeline, it));
    if (it.type === "entity") cast.push([it.name, value === POINTER ? POINTER : it.name]);
    else if (value !== "") args.push([it.name, it.type === "time" ? value[0] : value]);
  }
  return { timeline: timeline.name, at, args: Object.fromEntries(args), cast: Object.fromEntries(cast), options };
}

function homesOf(count: number, layout: string, cell: number): Point[] {
  const across = layout === "row" ? count : Math.min(count, Math.ceil(Math.sqrt(1.5 * count)));
  const down = Math.ceil(count / across);
  const size = layout === "together" ? 0 : cell;
  return Array.from({ length: count }, (_, i) => [
    ((i % across) - (across - 1) / 2) * size,
    (Math.floor(i / across) - (down - 1) / 2) * size,
  ]);
}

export function planOf(program: Program, setup: Setup, cues: readonly Cue[]): Plan {
  const { count, spread, seed, shape } = setup;
  const names = [...new Set(cues.flatMap((it) => Object.values(it.cast)))];
  const crowd = homesOf(count, setup.layout, shape === "text" && setup.layout === "row" ? CELL / 2 : CELL);
  const below = crowd[count - 1][1] + 2.5 * CELL;
  const others = homesOf(names.length, "row", 1.5 * CELL).map(([x]): Point => [x, below]);
  const homes = [...crowd, ...others];
  // Each has a space of its own, so that a crowd that goes to one place stays apart. To track the pointer they share one.
  const isShared = names.includes(POINTER);
  const actors = homes.map((home, i): Actor => {
    const name = i < count ? "" : names[i - count];
    return { name, home: isShared ? [0, 0] : home, isPointer: name === POINTER };
  });
  return {
    program,
    cues,
    actors,
    crowd: count,
    spread,
    seed,
    isTinted: shape !== "image",
    ...(isShared && { places: homes }),
  };
}

/** Whether each window of an endless show of it looks like the sheet. */
export function isCyclic({ length, cycleLength }: Timeline): boolean {
  return length === Infinity && cycleLength < Infinity;
}

/** The window for an endless show of it. */
export function periodOf(timeline: Timeline, sheet: Sheet | undefined): number {
  const ends = sheet?.bars.map((it) => it.end ?? it.begin) ?? [];
  const isWhole = sheet && sheet.bars.length === sheet.statements;
  const cycle = isWhole || timeline.cycleLength === Infinity ? Math.max(0, ...ends) : timeline.cycleLength;
  return isCyclic(timeline) && cycle > 0 ? cycle * (timeline.pingPong ? 2 : 1) : Math.max(cycle + 1, 4);
}
