// A scene, as `tweenc simulate` has played it.

import { clamp } from "../support.js";
import type { Bar, Recording, Row, Sheet } from "../tools/protocol.js";
import { type Actor, curveOf, rangeOf, type Show, type ShowEvent, toneOf, type Trace } from "./show.js";

const MOST_ROWS = 60;
const MOST_BARS = 400;

export class FilmShow implements Show {
  readonly actors: readonly Actor[];
  readonly fields: readonly string[];
  readonly driven: ReadonlySet<string>;
  readonly span: number;
  readonly isEndless = false;
  readonly trace: Trace;
  time = 0;

  constructor(
    private readonly recording: Recording,
    frames: Float32Array,
  ) {
    const { entities, length } = recording;
    // Colours that the scene never speaks of are the studio's to choose.
    const isTinted = !recording.fields.some((it) => /^Color\.[rgb]$/.test(it));
    this.fields = [...recording.fields, ...(isTinted ? ["Color.r", "Color.g", "Color.b"] : [])];
    this.driven = new Set(recording.fields);
    this.actors = entities.map((name) => ({ name, home: [0, 0] }));
    this.span = length || 1;

    const [given, width] = [recording.fields.length, this.fields.length];
    const samples = Math.max(1, frames.length / (entities.length * given) || 0);
    const values = new Float32Array(samples * entities.length * width);
    const tones = entities.map((_, i) => toneOf(i / Math.max(entities.length - 1, 1)));
    for (let row = 0; row < samples * entities.length; ++row) {
      for (let i = 0; i < width; ++i) {
        values[row * width + i] = i < given ? frames[row * given + i] : tones[row % entities.length][i - given];
      }
    }
    this.trace = { actors: [...entities.keys()], samples, values };
  }

  get values(): Float32Array {
    const size = this.actors.length * this.fields.length;
    const last = this.trace.samples - 1;
    const frame = this.time >= this.span ? last : clamp(Math.round(this.time * this.recording.rate), 0, last);
    return this.trace.values.subarray(frame * size, (frame + 1) * size);
  }

  /** A scene has no statements, so its bars are the stretches in which a field moves, and its events. */
  get sheet(): Sheet {
    const { rate, events } = this.recording;
    const barOf = (word: string, name: string, begin: number, end: number, rows: number[]): Bar => {
      const written = { text: null, after: null, length: null, isSpring: false, isOverlay: false };
      return { word, name, begin, end, rows, segments: [], ...written };
    };
    const rows: Row[] = [];
    const bars = events.map((it) => barOf("emit", it.name, it.time, it.time, []));
    this.actors.slice(0, MOST_ROWS).forEach(({ name }, actor) => {
      for (const field of this.recording.fields.slice(0, MOST_ROWS)) {
        const curve = curveOf(this, actor, field);
        const [low, high] = rangeOf(curve);
        if (!(low < high) || rows.length === MOST_ROWS) continue;
        const row = rows.push({ property: field.replace(/^\w+\./, ""), entity: name, fields: [field] }) - 1;
        const moves = curve.map((it, i) => (Math.abs(it - curve[i + 1]) > 0 ? "x" : " ")).join("");
        for (const { index, 0: run } of moves.matchAll(/x+( {1,2}x+)*/g)) {
          bars.push(barOf("moves", "", index / rate, Math.min((index + run.length) / rate, this.span), [row]));
        }
      }
    });
    return { file: "", text: "", rows, bars: bars.slice(0, MOST_BARS), statements: bars.length, tweens: 0 };
  }

  goTo(time: number): ShowEvent[] {
    const before = time < this.time || this.time === 0 ? -1 : this.time;
    this.time = time;
    return this.recording.events.filter((it) => it.time > before && it.time <= time);
  }

  dispose(): void {
    // It has no Vm.
  }
}
