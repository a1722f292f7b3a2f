import type { Item, Reply } from "./machine.js";
import type { Entry } from "./objects.js";
import type { Timeline } from "./program.js";
import type { Roster } from "./roster.js";
import { type Argument, number, parameterOf, type Paths, putArgument, type Target, text, times } from "./values.js";
import type { Cell } from "./variables.js";

export type Outcome = "finished" | "cancelled";
export type State = "waiting" | "playing" | "paused" | Outcome;

/** Gets the entity that the event is about, and the event's numbers. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- So that a listener can name its own type of target.
export type Listener = (target: any, ...values: number[]) => void;

/** As the C++ `PlaybackInfo`. Times are in seconds. */
export interface PlaybackInfo {
  state: State;
  /** Timeline time, over all cycles. */
  elapsed: number;
  length: number;
  /** 0 to 1: of the whole, or of the cycle if it is endless. */
  progress: number;
  speed: number;
  direction: number;
  cycle: number;
  /** The index of the current group. */
  step: number;
  /** On the scale of `Vm.now`. */
  endsAt: number;
  weight: number;
}

/** One of the VM's playbacks. The low half of its handle differs among all that there are. @internal */
export interface Part {
  readonly high: number;
  readonly low: number;
  readonly cell?: Cell;
}

/** @internal */
export function readPart(reply: Reply): Part {
  return { high: reply.number(), low: reply.number() };
}

/** @internal */
export function readInfo(reply: Reply): PlaybackInfo {
  const state = reply.text() as State;
  const [elapsed, length, progress, speed, direction, cycle, step, endsAt, weight] = Array.from({ length: 9 }, () =>
    reply.number(),
  );
  return { state, elapsed, length, progress, speed, direction, cycle, step, endsAt, weight };
}

/** What a playback of a timeline is made of. A snapshot keeps it. @internal */
export interface Cast {
  readonly timeline: Timeline;
  readonly paths: Paths;
  readonly keep: boolean;
  /** The objects that it names, by their parameters. That which it is played on is under "". */
  readonly entries: readonly (readonly [string, Entry])[];
}

/** Something that plays. Once it is gone, its controls do nothing. */
export class Playback {
  /** Undefined for a timer. */
  readonly target?: Target;

  /** `to` and `spring` have one for each number. @internal */
  readonly parts: readonly Part[];
  /** @internal */
  cast?: Cast;
  /** @internal */
  listeners?: [string, Listener][];
  /** The worst of its parts'. @internal */
  outcome: Outcome = "finished";
  readonly #roster: Roster;
  #waiters?: ((outcome: Outcome) => void)[];
  #ended?: Promise<Outcome>;

  /** @internal */
  constructor(roster: Roster, target: Target | undefined, parts: readonly Part[], cast?: Cast) {
    this.#roster = roster;
    this.target = target;
    this.parts = parts;
    this.cast = cast;
  }

  /** Undefined for `to`, `spring` and `after`. */
  get timeline(): Timeline | undefined {
    return this.cast?.timeline;
  }

  /** Undefined once it is gone. */
  get info(): PlaybackInfo | undefined {
    const all = this.parts.flatMap((part) => {
      const reply = this.#roster.ask("info", part);
      return reply ? readInfo(reply) : [];
    });
    return all.find((it) => it.state !== "cancelled") ?? all.at(0);
  }

  get state(): State {
    return this.info?.state ?? this.outcome;
  }

  /** Settles after the tick in which it ends. To act at the very moment, and lose no time, use `onEnd`. */
  get ended(): Promise<Outcome> {
    if (this.#ended) return this.#ended;
    const { state } = this;
    if (state === "finished" || state === "cancelled") return Promise.resolve(state);
    return (this.#ended = new Promise((resolve) => this.onEnd(resolve)));
  }

  /** Listens to its own events of one name. */
  on(event: string, listener: Listener): this {
    (this.listeners ??= []).push([event, listener]);
    return this;
  }

  /** Calls back once, inside the tick, at the moment of its end. */
  onEnd(callback: (outcome: Outcome) => void): this {
    (this.#waiters ??= []).push(callback);
    return this;
  }

  pause(): this {
    return this.#control("pause");
  }

  resume(): this {
    return this.#control("resume");
  }

  /** Leaves the fields as they stand. */
  cancel(): this {
    return this.#control("cancel");
  }

  /** Jumps to the end, and fires what is left. An error if it is endless. */
  finish(): this {
    return this.#control("finish");
  }

  /** Ends `keep`. */
  release(): this {
    return this.#control("release");
  }

  /** Goes to a time, over all cycles, or to a label. It fires nothing. */
  seek(to: number | string): this {
    return typeof to === "string" ? this.#control("seekLabel", to) : this.#control("seek", number("the time", to));
  }

  setSpeed(speed: number): this {
    return this.#control("setSpeed", number("the speed", speed));
  }

  /** The total of cycles, or Infinity. */
  setTimes(total: number): this {
    return this.#control("setTimes", times(total));
  }

  /** Moves the weight linearly, in `seconds`. */
  setWeight(weight: number, seconds = 0): this {
    return this.#control("setWeight", number("the weight", weight), number("the time", seconds));
  }

  /** Changes an argument, unless a time or a spring depends on it. */
  setArgument(name: string, value: Argument): this {
    const { cast } = this;
    if (!cast || !this.#roster.has(this)) return this;
    const items: Item[] = [];
    const entries = cast.entries.filter(([parameter]) => parameter !== name);
    putArgument(items, parameterOf(cast.timeline, text("the name", name)), value, (target) =>
      this.#roster.enlist(target, name, cast, entries),
    );
    this.#control("setArgument", ...items);
    this.#roster.recast(this, { ...cast, entries });
    return this;
  }

  /** @internal */
  announceEnd(): void {
    const waiters = this.#waiters ?? [];
    this.#waiters = this.#ended = undefined;
    for (const waiter of waiters) this.#roster.core.guard(waiter.bind(undefined, this.outcome));
  }

  #control(call: string, ...items: Item[]): this {
    this.#roster.touching([this], () => {
      for (const part of this.parts) this.#roster.ask(call, part, items);
    });
    return this;
  }
}
