// A control for each parameter of a timeline.

import type { Parameter, Timeline } from "tween-vm/runtime";

import { h } from "../dom.js";
import type { Production } from "../production.js";
import { chosenValueOf, keyOf, POINTER, usualValueOf } from "../show/setup.js";
import { brief, clamp, roundUp } from "../support.js";
import { field, hint, select, slider, type Span } from "./controls.js";

const MOST_PARAMETERS = 50;
const ITS_DEFAULT = "its default";
const OWN = "an entity of its own";
const FAMILIES = "quad cubic quart quint sine expo circ back elastic bounce".split(" ");
const EASES = [
  "linear",
  ...FAMILIES.flatMap((it) => ["In", "Out", "InOut", "OutIn"].map((way) => it + way)),
  ...["cssEase", "smoothStep(2)", "spring(0)", "spring(0.4)", "spring(0.75)", "steps(4)"],
];

/** Some times as wide as the default is large. */
function spanOf({ type }: Parameter, usual: readonly number[]): Span {
  if (type === "quat") return { low: -1, high: 1, step: 0.01 };
  const size = Math.max(...usual.map(Math.abs));
  const high = roundUp(size > 0 ? 2.5 * size : type === "time" ? 2 : 100);
  const isSigned = type !== "time" && (type !== "float" || usual[0] <= 0);
  return { low: isSigned ? -high : 0, high, step: 10 ** Math.floor(Math.log10(high / 100)) };
}

function controlsOf(
  parameter: Parameter,
  usual: readonly number[] | string,
  value: typeof usual,
  change: (it: typeof usual) => void,
): HTMLElement[] {
  const { name, type, isFixed } = parameter;
  if (typeof value === "string" || typeof usual === "string") {
    if (type === "entity")
      return [select(name, [POINTER, OWN], value === POINTER ? POINTER : OWN, (it) => change(it === OWN ? name : it))];
    const choices = usual === "" ? [ITS_DEFAULT, ...EASES] : EASES;
    return [select(name, choices, String(value), (it) => change(it === ITS_DEFAULT ? "" : it))];
  }
  if (isFixed)
    return [
      field(
        name,
        h(
          "output",
          { title: "A count depends on it, so only the source can change it" },
          `${brief(value[0])} s, fixed`,
        ),
      ),
    ];
  let parts = value;
  const set = (first: number, ...numbers: number[]): void =>
    change((parts = parts.toSpliced(first, numbers.length, ...numbers)));
  if (type === "color") {
    const digits = value.slice(0, 3).map((it) =>
      Math.round(255 * clamp(it, 0, 1))
        .toString(16)
        .padStart(2, "0"),
    );
    const picker = h("input", { type: "color", value: `#${digits.join("")}` });
    picker.oninput = () => set(0, ...[1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255));
    return [field(name, picker), slider(`${name}.a`, { low: 0, high: 1, step: 0.01 }, value[3], (it) => set(3, it))];
  }
  const labelOf = (part: number): string => (value.length > 1 ? `${name}.${"xyzw"[part]}` : name);
  return value.map((it, part) => slider(labelOf(part), spanOf(parameter, usual), it, (number) => set(part, number)));
}

/** `remake` makes the panel again. */
export function parameterControls(production: Production, timeline: Timeline, remake: () => void): HTMLElement[] {
  const parameters = timeline.parameters.slice(0, MOST_PARAMETERS);
  if (parameters.length === 0) return [hint("It has no parameters. Give it some, and they appear here.")];
  const give = (values: [Parameter, unknown][]): void => {
    const given = Object.fromEntries(values.map(([it, value]) => [keyOf(timeline, it), value]));
    production.choose({ values: { ...production.setup.values, ...given } });
  };
  const controls = parameters.flatMap((it) => {
    const usual = usualValueOf(timeline, it);
    return controlsOf(it, usual, chosenValueOf(production.setup, timeline, it) ?? usual, (value) =>
      give([[it, value]]),
    );
  });
  const reset = (): void => {
    give(parameters.map((it) => [it, undefined]));
    remake();
  };
  return [...controls, h("button", { id: "reset", className: "aside", onclick: reset }, "Back to defaults")];
}
