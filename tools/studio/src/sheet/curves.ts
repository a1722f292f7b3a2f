import { clearCanvas } from "../dom.js";
import { curveOf, rangeOf, type Show } from "../show/show.js";
import type { Row } from "../tools/protocol.js";

const MOST_ROWS = 24;
const MARGIN = 8;

export function colorOf(row: number): string {
  return `hsl(${(232 + 137.5 * row) % 360} 66% 56%)`;
}

/** The actor that a row is about: for a crowd, its first. */
export function actorOf({ actors }: Show, { entity }: Row): number {
  return entity ? actors.findIndex((it) => it.name === entity) : 0;
}

/** Each row has a scale of its own. The window takes `part` of the width; with any `lit`, the others are faint. */
export function drawCurves(
  canvas: HTMLCanvasElement,
  show: Show | undefined,
  rows: readonly Row[],
  lit: readonly number[],
  part: number,
): void {
  const pen = clearCanvas(canvas);
  if (!show) return;
  const [width, height] = [canvas.clientWidth * part, canvas.clientHeight - 2 * MARGIN];
  pen.lineJoin = "round";
  for (const row of new Set([...[...rows.keys()].slice(0, MOST_ROWS), ...lit.slice(0, MOST_ROWS)])) {
    const curves = rows[row].fields.map((it) => curveOf(show, show.trace.actors.indexOf(actorOf(show, rows[row])), it));
    const [low, high] = rangeOf(curves.flat());
    const isFlat = !(high - low > 1e-5 * Math.max(1, Math.abs(high)));
    const isLit = lit.includes(row);
    Object.assign(pen, {
      strokeStyle: colorOf(row),
      lineWidth: isLit ? 2 : 1.5,
      globalAlpha: isLit || lit.length === 0 ? 1 : 0.25,
    });
    curves.forEach((curve, field) => {
      pen.setLineDash([[], [6, 3], [2, 3], [8, 3, 2, 3]][field]);
      pen.beginPath();
      curve.forEach((it, i) =>
        pen.lineTo((width * i) / (curve.length - 1), MARGIN + height * (isFlat ? 0.5 : (high - it) / (high - low))),
      );
      pen.stroke();
    });
  }
}
