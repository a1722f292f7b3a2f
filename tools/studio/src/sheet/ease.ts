// The ease of the statement that the cursor is in, with handles if it is a Bézier curve.

import { drag, fill, h, svg } from "../dom.js";
import { tween } from "../show/build.js";
import { brief, clamp, messageOf } from "../support.js";
import type { Bar, Segment, Sheet } from "../tools/protocol.js";
import { bezierAt, type Change } from "./rewrite.js";
import type { SheetSource } from "./source.js";

/** The unit square's side in the picture, and the room around it. */
const SIDE = 60;
const [ACROSS, DOWN] = [14, 20];
const NUDGES: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-0.05, 0],
  ArrowRight: [0.05, 0],
  ArrowUp: [0, 0.05],
  ArrowDown: [0, -0.05],
};

const pointAt = (x: number, y: number): string => `${brief(ACROSS + x * SIDE)},${brief(DOWN + (1 - y) * SIDE)}`;

/** Nothing for an ease that only the compiler knows. */
function samplesOf(ease: string): number[] | undefined {
  try {
    return Array.from({ length: SIDE + 1 }, (_, i) => tween.ease(ease, i / SIDE));
  } catch {
    return undefined;
  }
}

function handlesOf(sheet: Sheet, numbers: NonNullable<ReturnType<typeof bezierAt>>, source: SheetSource): SVGElement[] {
  return [0, 1].flatMap((end) => {
    const [x, y] = numbers.slice(2 * end);
    const begin = (): ((dx: number, dy: number) => void) =>
      source.gesture(sheet, () => (dx: number, dy: number): Change[] => [
        ...(dx ? [{ from: x.from, to: x.to, insert: brief(clamp(x.value + dx, 0, 1), 2) }] : []),
        ...(dy ? [{ from: y.from, to: y.to, insert: brief(y.value + dy, 2) }] : []),
      ]);
    // One that is far outside stays within reach.
    const [cx, cy] = pointAt(x.value, clamp(y.value, -0.25, 1.25)).split(",");
    const label = {
      "aria-label": `Bézier handle ${end + 1}`,
      "aria-valuenow": x.value,
      "aria-valuetext": `${x.value}, ${y.value}`,
    };
    const handle = svg("circle", {
      id: `handle-${end}`,
      class: "handle",
      cx,
      cy,
      r: 5,
      tabindex: 0,
      role: "slider",
      ...label,
    });
    handle.onpointerdown = (down) => {
      const move = begin();
      drag(down, (dx, dy) => move(dx / SIDE, -dy / SIDE));
    };
    handle.onkeydown = (event) => {
      const nudge = NUDGES[event.key];
      if (!nudge) return;
      event.preventDefault();
      if (source.isShown(sheet)) begin()(...nudge);
    };
    return [svg("polyline", { class: "arm", points: `${pointAt(end, end)} ${cx},${cy}` }), handle];
  });
}

export function showEase(box: HTMLElement, source: SheetSource, sheet?: Sheet, bar?: Bar, segment?: Segment): void {
  if (!sheet || !bar || !segment || bar.isSpring || bar.word === "set") {
    fill(box, h("p", {}, sheet?.file ? "Pick a tween to see its ease." : ""));
    return;
  }
  const written = segment.ease ? sheet.text.slice(segment.ease.from, segment.ease.to) : "linear";
  const samples = samplesOf(written);
  let handles: SVGElement[] = [];
  let reason = samples ? "" : `“${written.slice(0, 40)}” is a name or an expression, so it has no handles.`;
  try {
    const numbers = segment.ease && bezierAt(sheet.text, segment.ease);
    if (numbers) handles = handlesOf(sheet, numbers, source);
  } catch (error) {
    reason = messageOf(error);
  }
  if (!samples || reason) {
    fill(box, h("p", {}, reason));
    return;
  }

  // The curve whose x is even, and which meets this one a third and two thirds of the way.
  const [a, b] = [samples[SIDE / 3], samples[(2 * SIDE) / 3]];
  const fitted = `bezier(0.33, ${brief(3 * a - 1.5 * b + 1 / 3, 2)}, 0.67, ${brief(3 * b - 1.5 * a - 5 / 6, 2)})`;
  const end = bar.word !== "keys" && bar.length?.to;
  const change = segment.ease
    ? { ...segment.ease, insert: fitted }
    : end && { from: end, to: end, insert: ` ${fitted}` };
  const convert = (it: Change): void => source.gesture(sheet, () => () => [it])();
  fill(
    box,
    svg(
      "svg",
      { width: SIDE + 2 * ACROSS, height: SIDE + 2 * DOWN, role: "group", "aria-label": "Ease" },
      svg("rect", { x: ACROSS, y: DOWN, width: SIDE, height: SIDE }),
      svg("polyline", { points: samples.map((y, i) => pointAt(i / SIDE, y)).join(" ") }),
      ...handles,
    ),
    h(
      "div",
      {},
      h("code", { title: written }, written.replace(/^bezier\s*\((.*?,.*?),\s*(.*)\)$/s, "$1\n$2")),
      handles.length === 0 && !!change && h("button", { onclick: () => convert(change) }, "To Bézier"),
    ),
  );
}
