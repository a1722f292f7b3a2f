// The changes to the text that a drag makes. Each function throws, with the reason, if there is no number to change.

import { brief, clamp } from "../support.js";
import type { Bar, Range } from "../tools/protocol.js";

export type Change = Range & { insert: string };
/** From a distance in seconds. `grid` is what a new time is a multiple of. */
export type Rewrite = (seconds: number, grid: number) => Change[];

const NUMBER = String.raw`-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const TIME = new RegExp(`^(${NUMBER})(\\s*(ms|s|%))$`);
const BEZIER = new RegExp(`^bezier\\s*\\(${Array(4).fill(`\\s*(${NUMBER})\\s*`).join(",")}\\)$`, "d");

function snap(value: number, grid: number): number {
  return Math.round(value / grid) * grid;
}

function refuseExpression(what: string, written: string): never {
  const shown = written.length > 40 ? `${written.slice(0, 40)}…` : written;
  throw new Error(`${what} is the expression “${shown}”. Only a plain number can be dragged: edit it in the source.`);
}

interface Limits {
  low?: number;
  high?: number;
  /** How far the number goes for each second of the drag. */
  gearing?: (seconds: number) => number;
  /** The seconds of 100%. */
  whole?: number;
}

/** Keeps the unit. */
function ofTime(
  text: string,
  range: Range,
  what: string,
  { low = 0, high = Infinity, gearing, whole = 1 }: Limits = {},
): Rewrite {
  const written = text.slice(range.from, range.to);
  const [, digits, suffix, unit] = TIME.exec(written) ?? refuseExpression(what, written);
  const size = unit === "ms" ? 0.001 : unit === "%" ? whole / 100 : 1;
  const old = Number(digits) * size;
  return (seconds, grid) => {
    const value = clamp(snap(old + seconds * (gearing?.(old) ?? 1), unit === "%" ? size : grid), low, high);
    return [{ ...range, insert: brief(value / size, 6) + suffix }];
  };
}

/** Adds a clause, unless it would say what is so already. */
function ofNewClause(at: number, word: string, old: number, low: number): Rewrite {
  return (seconds, grid) => {
    const value = Math.max(low, snap(old + seconds, grid));
    return Math.abs(value - old) < grid / 2 ? [] : [{ from: at, to: at, insert: `${word} ${brief(value, 6)}s` }];
  };
}

function textOf(bar: Bar): Range {
  if (!bar.text)
    throw new Error("These bars show what the scene does. To drag them, pick its .tween file under “Plays”.");
  return bar.text;
}

/** Where a new clause goes. */
function endOfClauses(text: string, bar: Bar): number {
  const { from, to } = textOf(bar);
  return from + text.slice(from, to).search(bar.word === "keys" ? /\s*\{/ : /$/);
}

export function hasLength(bar: Bar): boolean {
  return bar.text !== null && bar.end !== null && !["set", "emit", "label"].includes(bar.word);
}

export function resize(text: string, bar: Bar): Rewrite {
  const { word, begin, end, length, isSpring } = bar;
  const { from } = textOf(bar);
  if (end === null || !hasLength(bar)) throw new Error(end === null ? "This never ends." : "This takes no time.");
  const low = word === "step" ? -Infinity : word === "to" || word === "adjust" ? 0 : 0.001;
  if (length && isSpring)
    return ofTime(text, length, "Its period", { low: 0.001, gearing: (it) => it / (end - begin) });
  if (length) return ofTime(text, length, word === "step" ? "Its wait" : "Its length", { low });
  if (isSpring) throw new Error("This spring's length comes of its stiffness and damping: edit those in the source.");
  if (word === "keys") return moveKey(text, bar, bar.segments.length - 1);
  if (word === "step") return ofNewClause(from + word.length, "", 0, low);
  return ofNewClause(endOfClauses(text, bar), " for", end - begin, low);
}

export function shift(text: string, bar: Bar): Rewrite {
  if (bar.word === "step") return resize(text, bar);
  if (bar.word === "label") throw new Error("A label is where its group begins: drag the step before it.");
  return bar.after ? ofTime(text, bar.after, "Its delay") : ofNewClause(endOfClauses(text, bar), " after", 0, 0);
}

/** Moves the beginning, and leaves the end. */
export function trim(text: string, bar: Bar): Rewrite {
  const [delay, length] = [shift(text, bar), resize(text, bar)];
  const [, digits = "0", , unit] = (bar.after && TIME.exec(text.slice(bar.after.from, bar.after.to))) ?? [];
  const earliest = -Number(digits) / (unit === "ms" ? 1000 : 1);
  return (seconds, grid) => {
    const moved = clamp(snap(seconds, grid), earliest, (bar.end ?? Infinity) - bar.begin);
    return [...length(-moved, grid), ...delay(moved, grid)];
  };
}

/** The key that a segment arrives at. It stays between its neighbours. */
export function moveKey(text: string, bar: Bar, segment: number): Rewrite {
  const it = bar.segments.at(segment);
  if (!it?.time || bar.end === null) throw new Error("There is no key to move.");
  const next = bar.segments.at(segment + 1)?.end ?? Infinity;
  const limits = { low: it.begin - bar.begin, high: next - bar.begin, whole: bar.end - bar.begin };
  return ofTime(text, it.time, "The key's time", {
    ...limits,
    high: Math.min(limits.high, bar.length ? limits.whole : Infinity),
  });
}

/** The four numbers of `bezier(…)`, and where each is. Nothing if the ease is another. */
export function bezierAt(text: string, ease: Range): (Range & { value: number })[] | undefined {
  const written = text.slice(ease.from, ease.to);
  if (!/^bezier\s*\(/.test(written)) return undefined;
  const { indices = [] } = BEZIER.exec(written) ?? refuseExpression("This curve", written);
  return indices
    .slice(1)
    .map(([from, to]) => ({ from: ease.from + from, to: ease.from + to, value: Number(written.slice(from, to)) }));
}
