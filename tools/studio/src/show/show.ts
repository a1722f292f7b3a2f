// A Show is something that plays: all that the stage, the transport and the curves know of it.

export type Point = readonly [x: number, y: number];

/** An entity. */
export interface Actor {
  /** "" for one of a crowd. */
  readonly name: string;
  /** Where its origin is drawn. */
  readonly home: Point;
  readonly isPointer?: boolean;
}

export interface ShowEvent {
  readonly name: string;
  readonly time: number;
}

/** The first few actors, sampled evenly from the beginning of the window to its end. */
export interface Trace {
  /** Their places in `Show.actors`. */
  readonly actors: readonly number[];
  readonly samples: number;
  /** Sample by sample, actor by actor, field by field. */
  readonly values: Float32Array;
}

export interface Show {
  readonly actors: readonly Actor[];
  /** Named as "Transform.x". */
  readonly fields: readonly string[];
  readonly driven: ReadonlySet<string>;
  /** Actor by actor, field by field; NaN for an actor that does not exist. */
  readonly values: Float32Array;
  readonly time: number;
  /** Its length. One that is endless is seen through a window of this length, which moves on by whole lengths. */
  readonly span: number;
  readonly isEndless: boolean;
  readonly trace: Trace;

  /** Gives the events that it passes, going forwards. */
  goTo(time: number): ShowEvent[];
  dispose(): void;
}

export function windowOf({ isEndless, time, span }: Pick<Show, "isEndless" | "time" | "span">): number {
  return isEndless ? Math.floor(time / span + 1e-9) * span : 0;
}

/** One field of `trace.actors[place]`, through the window. */
export function curveOf({ trace, fields }: Show, place: number, field: string): number[] {
  const column = fields.indexOf(field);
  const at = (sample: number): number => (sample * trace.actors.length + place) * fields.length + column;
  return column < 0 || place < 0 ? [] : Array.from({ length: trace.samples }, (_, i) => trace.values[at(i)]);
}

export function rangeOf(values: readonly number[]): [low: number, high: number] {
  const finite = values.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** Whether the stage draws it as part of a body, rather than as a gauge. */
export function isOfBody(field: string): boolean {
  return /^(Transform(3D)?\.([xyz]|rotation|scale[XYZ]|q[xyzw])|Color\.[rgba])$/.test(field);
}

/** The colour that the studio gives an actor to begin with, as r, g and b. */
export function toneOf(part: number): number[] {
  return [0.42 + 0.5 * part, 0.47 - 0.12 * part, 0.98 - 0.33 * part];
}
