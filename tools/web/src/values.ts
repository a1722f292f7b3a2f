// Options and arguments, checked and laid out as items of a request. ../native/items.cpp is the other side.

import { refuse, TweenError } from "./error.js";
import type { Item } from "./machine.js";
import { type Parameter, type Timeline, TYPES } from "./program.js";

/** An object, or an index into the arrays of `Vm.bindArray`. */
export type Target = object | number;

/**
 * For a number or a time, a number. For a vector, a colour or a quat: an array, an object with x, y, z and w or with r,
 * g, b and a, or one number for all parts. For a colour also "#rrggbb" and the like; for an ease, an `Ease`; for an
 * entity, a `Target`.
 */
export type Argument = number | string | object | null;

/** "quadOut" or any other name; or `bezier`, `spring`, `steps` or `smoothStart`, `Stop` or `Step` with its numbers. */
export type Ease = string;

/** Where an object keeps a field, if not under the field's own name: `{ "Transform.scaleX": "scale.x" }`. */
export type Paths = Readonly<Record<string, string>>;

export interface Clock {
  /** Zero or more. It runs at this times its parent's rate. */
  rate: number;
}

export interface TimerOptions {
  delay?: number;
  clock?: Clock;
  /** Puts it in a group, which the Vm's controls take. */
  tag?: string;
}

export interface ToOptions extends TimerOptions {
  ease?: Ease;
  /** The total of cycles, or Infinity. */
  times?: number;
  pingPong?: boolean;
}

export interface SpringOptions extends TimerOptions {
  /** In seconds; by default 0.5. */
  period?: number;
  /** Above -1 and below 1. From 0 down it does not overshoot. */
  bounce?: number;
}

/** As the C++ `PlayOptions`. Times are in seconds. */
export interface PlayOptions extends Omit<ToOptions, "ease"> {
  /** By name, or as an array by position. */
  args?: Readonly<Record<string, Argument | undefined>> | readonly (Argument | undefined)[];
  /** Negative: it begins at its end. */
  speed?: number;
  /** Stretches the whole playback to this. */
  length?: number;
  /** Crossfades from what is on the channel over this time. */
  fade?: number;
  /** Begins at the phase of the playback that it displaces. */
  sync?: boolean;
  /** Each field shows its first `from` until its turn comes. */
  prime?: boolean;
  /** Stays after its end, to be sought or reversed, until `release`. */
  keep?: boolean;
  takeOver?: boolean;
  restart?: boolean;
  queue?: boolean;
  cut?: boolean;
  /** Plays it as an overlay, mixed with what lies beneath. */
  weight?: number;
  /** For the language's `index`, `count` and `random`. */
  index?: number;
  count?: number;
  seed?: number;
  /** An entity argument may be null: what is done to it is left out. */
  partial?: boolean;
  /** In place of the Vm's, for the objects of this play. */
  paths?: Paths;
}

export interface PlayManyOptions extends PlayOptions {
  /** Each target begins this much later than the one before. */
  stagger?: number;
}

const TIMER = ["delay", "clock", "tag"];
const PLAY = `args speed length times pingPong fade sync prime keep takeOver restart queue cut weight index count seed
  partial paths`.split(/\s+/);
/** The names of each call's options. @internal */
export const OPTIONS = {
  after: new Set(TIMER),
  to: new Set([...TIMER, "ease", "times", "pingPong"]),
  spring: new Set([...TIMER, "period", "bounce"]),
  play: new Set([...TIMER, ...PLAY]),
  playMany: new Set([...TIMER, ...PLAY, "stagger"]),
};

/** @internal */
export function number(name: string, value: unknown): number {
  return typeof value === "number" && value === value ? value : refuse(`${name} must be a number, not ${shown(value)}`);
}

/** @internal */
export function whole(name: string, value: unknown, low: number, high: number): number {
  const fits = typeof value === "number" && Number.isInteger(value) && value >= low && value <= high;
  return fits ? value : refuse(`${name} must be a whole number from ${low} to ${high}, not ${shown(value)}`);
}

/** @internal */
export function text(name: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(`${name} must be a string, not ${shown(value)}`);
}

/** @internal */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return value && (typeof value === "object" || typeof value === "function")
    ? `of type ${typeof value}`
    : String(value);
}

/** @internal */
export function times(value: unknown): number {
  return value === Infinity ? value : whole("times", value, 1, Number.MAX_SAFE_INTEGER);
}

/** @internal */
export function checkOptions(call: string, options: object, known: ReadonlySet<string>): void {
  for (const name in options) if (!known.has(name)) refuse(`${call} has no option called '${name}'`);
}

/** `clock` is the number of the options' clock. @internal */
export function putOptions(items: Item[], it: PlayOptions, clock: number): void {
  const NONE = NaN;
  items.push(
    number("speed", it.speed ?? 1),
    number("delay", it.delay ?? 0),
    it.length === undefined ? NONE : number("length", it.length),
    it.times === undefined ? 0 : times(it.times),
    it.pingPong === undefined ? NONE : flag(it.pingPong),
    number("fade", it.fade ?? 0),
    flag(it.sync),
    flag(it.prime),
    flag(it.keep),
    clock,
    flag(it.takeOver),
    flag(it.restart),
    flag(it.queue),
    flag(it.cut),
    it.weight === undefined ? NONE : number("weight", it.weight),
    whole("index", it.index ?? 0, 0, 2 ** 32 - 1),
    whole("count", it.count ?? 1, 1, 2 ** 32 - 1),
    it.seed === undefined ? NONE : whole("seed", it.seed, 0, Number.MAX_SAFE_INTEGER),
    text("a tag", it.tag ?? ""),
    flag(it.partial),
  );
}

function flag(value: unknown): number {
  return value ? 1 : 0;
}

/** @internal */
export function putEase(items: Item[], ease: unknown): void {
  const parts = /^\s*(\w+)\s*(?:\(([^()]*)\)\s*)?$/.exec(text("an ease", ease));
  const numbers = (parts?.at(2)?.split(",") ?? []).map((it) => (it.trim() ? Number(it) : NaN));
  if (!parts || numbers.length > 4 || numbers.some(Number.isNaN)) refuse(`${shown(ease)} is not an ease`);
  items.push(parts[1], numbers.length, ...numbers);
}

function partsOf({ name, type }: Parameter, value: unknown): unknown[] {
  if (typeof value === "string" && type === "color") {
    if (!/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(value)) refuse(`'${name}' is not a colour: ${shown(value)}`);
    const digits = value.length < 6 ? value.replace(/\w/g, "$&$&") : value;
    return (digits.match(/\w\w/g) ?? []).map((it) => parseInt(it, 16) / 255);
  }
  if (typeof value !== "object" || value === null) return [value];
  if (Symbol.iterator in value && "length" in value) return Array.from(value as ArrayLike<unknown>);
  const keys = "r" in value ? "rgba" : "xyzw".slice(0, type === "vec2" ? 2 : type === "vec3" ? 3 : 4);
  return keys.split("").flatMap((key) => (value as Record<string, unknown>)[key] ?? []);
}

/** `entityOf` gives the VM's number for an entity argument. @internal */
export function putArgument(
  items: Item[],
  parameter: Parameter,
  value: unknown,
  entityOf: (target: unknown, parameter: string) => number,
): void {
  const { name, type } = parameter;
  items.push(name, TYPES.indexOf(type));
  if (type === "ease") {
    putEase(items, value);
  } else if (type === "entity") {
    items.push(value === null ? -1 : entityOf(value, name));
  } else if (type === "time") {
    items.push(number(`'${name}'`, value));
  } else {
    const parts = partsOf(parameter, value);
    if (parts.length < 1 || parts.length > 4) refuse(`'${name}' is a ${type}, and is given ${parts.length} numbers`);
    items.push(parts.length, ...parts.map((part) => number(`each part of '${name}'`, part)));
  }
}

/** @internal */
export function parameterOf(timeline: Timeline, which: string | number): Parameter {
  const found = timeline.parameters.find((it, i) => (typeof which === "number" ? i : it.name) === which);
  if (found) return found;
  const missing = typeof which === "number" ? `number ${which + 1}` : `called '${which}'`;
  throw new TweenError("notFound", `'${timeline.name}' has no parameter ${missing}`);
}
