// A plan, played by the VM as it is watched. To go back it plays again from the beginning: since values are a function
// of time, that gives the same.

import type { Runtime } from "tween-vm/runtime";

import { clamp } from "../support.js";
import { type Actor, isOfBody, type Point, type Show, type ShowEvent, type Trace, windowOf } from "./show.js";
import { type Plan, Troupe } from "./troupe.js";

const MOST_TRACED = 16;
const MOST_SAMPLES = 241;
const MOST_NUMBERS = 4_000_000;
const SHORTEST_WINDOW = 0.25;

export class LiveShow implements Show {
  readonly actors: readonly Actor[];
  readonly fields: readonly string[];
  readonly driven: ReadonlySet<string>;
  readonly values: Float32Array;
  readonly span: number;
  readonly isEndless: boolean;
  readonly tracksPointer: boolean;

  private troupe?: Troupe;
  private readonly traced: readonly number[];
  private lastTrace?: Trace & { begin: number };

  /**
   * `period` is the window that suits it if it is endless. It takes over the Vm of `previous`, if that has had the
   * same cues so far. It throws what the VM refuses to play.
   */
  constructor(
    private readonly tween: Runtime,
    readonly plan: Plan,
    period: number,
    time: number,
    private pointer: Point,
    previous?: LiveShow,
  ) {
    const { program, actors, crowd, cues } = plan;
    this.actors = actors;
    this.tracksPointer = actors.some((it) => it.isPointer);
    this.driven = new Set(cues.flatMap((it) => program.timeline(it.timeline).fields.map(({ name }) => name)));
    this.fields = [...new Set(program.fields.map((it) => it.name).filter((it) => this.driven.has(it) || isOfBody(it)))];
    if (actors.length * program.fields.length > MOST_NUMBERS)
      throw new Error("it has too many fields for so many entities");
    this.values = new Float32Array(actors.length * this.fields.length);

    const few = Math.min(crowd, MOST_TRACED);
    const members = Array.from({ length: few }, (_, i) => Math.round((i * (crowd - 1)) / Math.max(few - 1, 1)));
    this.traced = [...members, ...[...actors.keys()].slice(crowd)];
    // What a later cue cuts short still counts, so that the sheet has room for its bars.
    const ends = this.withTroupe((troupe) => cues.map((it) => (troupe.advanceTo(it.at), troupe.end)));
    this.isEndless = plan.isEndless ?? ends.at(-1) === Infinity;
    const length = Math.max(...ends.map((it) => (it === Infinity ? period : it)));
    this.span = this.isEndless ? period * Math.ceil(SHORTEST_WINDOW / period) : length || SHORTEST_WINDOW;

    if (previous?.troupe && this.isLike(previous)) {
      const { troupe } = previous;
      previous.troupe = undefined;
      if (troupe.follow(plan)) this.troupe = troupe;
      else troupe.dispose();
    }
    this.goTo(this.isEndless ? time : Math.min(time, this.span));
  }

  get time(): number {
    return this.troupe?.time ?? 0;
  }

  get trace(): Trace {
    const begin = windowOf(this);
    if (this.lastTrace?.begin === begin) return this.lastTrace;
    const width = this.traced.length * this.fields.length;
    const samples = clamp(Math.floor(MOST_NUMBERS / width), 2, MOST_SAMPLES);
    const values = new Float32Array(samples * width);
    this.withTroupe((troupe) => {
      for (let i = 0; i < samples; ++i) {
        // At the very end of its window, a loop has begun again.
        troupe.advanceTo(begin + this.span * Math.min(i / (samples - 1), this.isEndless ? 1 - 1e-6 : 1));
        troupe.read(values.subarray(i * width));
      }
    });
    this.lastTrace = { begin, actors: this.traced, samples, values };
    return this.lastTrace;
  }

  goTo(time: number): ShowEvent[] {
    const before = this.time;
    if (time < before) this.dispose();
    const troupe = (this.troupe ??= new Troupe(this.tween, this.plan, [...this.actors.keys()], this.fields));
    troupe.movePointer(this.pointer);
    const events = troupe.advanceTo(time);
    troupe.read(this.values);
    if (this.tracksPointer) this.retrace(before);
    return events;
  }

  movePointer(to: Point): void {
    this.pointer = to;
  }

  dispose(): void {
    this.troupe?.dispose();
    this.troupe = undefined;
  }

  private isLike({ plan, fields, time }: LiveShow): boolean {
    const played = plan.cues.filter((it) => it.at <= time).length;
    const describe = ({ actors, program, cues }: Plan): string =>
      JSON.stringify([
        actors,
        program.fields,
        program.externEases,
        cues.slice(0, played).map((it) => [it.timeline, it.at]),
      ]);
    return fields.join() === this.fields.join() && describe(plan) === describe(this.plan);
  }

  private withTroupe<T>(work: (troupe: Troupe) => T): T {
    const troupe = new Troupe(this.tween, this.plan, this.traced, this.fields);
    try {
      troupe.movePointer(this.pointer);
      return work(troupe);
    } finally {
      troupe.dispose();
    }
  }

  /** The trace foresees a pointer that stands still. What has really happened since a time replaces that. */
  private retrace(since: number): void {
    const { actors, samples, values } = this.trace;
    const sampleAt = (time: number): number => Math.max(0, ((time - windowOf(this)) / this.span) * (samples - 1));
    const width = this.fields.length;
    const last = Math.min(Math.floor(sampleAt(this.time)), samples - 1);
    const first = Math.ceil(sampleAt(since));
    // A seek has not been through the moments between.
    for (let sample = first; sample <= last && this.time - since < 0.5; ++sample) {
      actors.forEach((actor, i) => {
        values.set(this.values.subarray(actor * width, (actor + 1) * width), (sample * actors.length + i) * width);
      });
    }
  }
}
