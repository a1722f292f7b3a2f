// Labelled inputs. The id of each comes from its label, so that it keeps the focus when its panel is made again.

import { type Child, h } from "../dom.js";
import { brief } from "../support.js";

export function field(label: string, control: HTMLElement, ...more: Child[]): HTMLElement {
  control.id = `control ${label}`;
  return h(
    "div",
    { className: "field" },
    h("label", { htmlFor: control.id, title: label }, label),
    h("div", {}, control, ...more),
  );
}

export function select(
  label: string,
  options: readonly string[],
  value: string,
  change: (value: string) => void,
): HTMLElement {
  const control = h(
    "select",
    { onchange: () => change(control.value) },
    ...options.map((it) => h("option", { value: it, selected: it === value }, it)),
  );
  return field(label, control);
}

export function check(label: string, checked: boolean, change: (checked: boolean) => void, title = ""): HTMLElement {
  const control = h("input", {
    id: `control ${label}`,
    type: "checkbox",
    checked,
    onchange: () => change(control.checked),
  });
  return h("label", { className: "check", title }, control, label);
}

export interface Span {
  low: number;
  high: number;
  step: number;
  /** Equal distances multiply. The values are whole. */
  isLogarithmic?: boolean;
  /** What is typed cannot leave it either. */
  isStrict?: boolean;
}

/** A slider, and beside it the number, in which any can be typed. */
export function slider(label: string, span: Span, value: number, change: (value: number) => void): HTMLElement {
  const { low, high, step, isLogarithmic } = span;
  const toSlider = (it: number): string => String(isLogarithmic ? Math.log10(it) : it);
  const limits = span.isStrict && { min: String(low), max: String(high) };
  const number = h("input", { type: "number", step: isLogarithmic ? "1" : "any", ...limits, value: brief(value, 4) });
  const range = h("input", {
    type: "range",
    id: `slider ${label}`,
    ariaLabel: `${label} slider`,
    min: toSlider(low),
    max: toSlider(high),
  });
  Object.assign(range, { step: String(step), value: toSlider(value) });
  range.oninput = () => {
    number.value = brief(isLogarithmic ? Math.round(10 ** range.valueAsNumber) : range.valueAsNumber, 4);
    change(number.valueAsNumber);
  };
  number.oninput = () => {
    if (!number.checkValidity() || number.value === "") return;
    range.value = toSlider(number.valueAsNumber);
    change(number.valueAsNumber);
  };
  number.onchange = () => number.reportValidity();
  const row = field(label, number);
  number.before(range);
  return row;
}

export function hint(text: string): HTMLElement {
  return h("p", { className: "hint" }, text);
}
