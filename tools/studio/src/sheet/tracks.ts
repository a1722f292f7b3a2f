// The rows of the dope sheet, and the bars in them.

import { drag, h } from "../dom.js";
import { brief } from "../support.js";
import type { Bar, Sheet } from "../tools/protocol.js";
import { colorOf } from "./curves.js";
import { hasLength, moveKey, resize, type Rewrite, shift, trim } from "./rewrite.js";
import type { SheetSource } from "./source.js";

const MOST_KEYS = 600;
const MOST_ROWS = 200;
const MOST_LANES = 12;
/** About, as a part of the width. */
const LETTER = 0.011;

export interface Scale {
  /** The times of the sheet at the left edge, and across the whole width. */
  begin: number;
  seconds: number;
  /** Is told while a drag lasts, since the scale must not change under it. */
  hold(isHeld: boolean): void;
}

function titleOf({ word, name, begin, end }: Bar): string {
  const times =
    end === begin ? `at ${brief(begin)} s` : `${brief(begin)} s to ${end === null ? "for ever" : `${brief(end)} s`}`;
  return `${`${word} ${name}`.trim()}, ${times}`;
}

export class Tracks {
  readonly elements: HTMLElement[] = [];
  /** Each statement's, in source order. */
  readonly buttons = new Map<Bar, HTMLElement[]>();
  /** For the value of each row. */
  readonly outputs: HTMLElement[] = [];
  private readonly hasKeys: boolean;

  constructor(
    private readonly sheet: Sheet,
    private readonly scale: Scale,
    private readonly source: SheetSource,
  ) {
    const { bars, rows } = sheet;
    this.hasKeys = bars.reduce((sum, it) => sum + it.segments.length, 0) <= MOST_KEYS;
    for (const bar of bars) this.buttons.set(bar, []);
    const flow = { Steps: ["step"], "Labels, events": ["label", "emit"], Runs: ["run"] };
    for (const [title, words] of Object.entries(flow)) {
      const mine = bars.filter((it) => words.includes(it.word));
      if (mine.length > 0) this.addRow(title, h("div", { className: "name flow" }, title), mine);
    }
    rows.slice(0, MOST_ROWS).forEach(({ property, entity }, row) => {
      const name = `${entity} ${property}`.trim();
      const label = h(
        "div",
        { className: "name", title: name },
        h("i"),
        h("span", {}, name),
        (this.outputs[row] = h("small")),
      );
      this.addRow(
        name,
        label,
        bars.filter((it) => it.rows.includes(row)),
        colorOf(row),
      );
    });
    const missing = [sheet.statements - bars.length, rows.length - MOST_ROWS].map(
      (it, i) => it > 0 && `${it} more ${i ? "rows" : "bars"}`,
    );
    if (missing.some(Boolean)) this.elements.push(h("p", {}, `Not shown: ${missing.filter(Boolean).join(" and ")}.`));
    for (const { begin } of bars.filter((it) => it.word === "step")) {
      this.elements.push(h("div", { className: "rule", style: `--at: ${this.partAt(begin)}` }));
    }
  }

  private partAt(time: number | null): number {
    return Math.max(-0.05, Math.min(1.05, ((time ?? Infinity) - this.scale.begin) / this.scale.seconds));
  }

  /** Bars that overlap go in lanes. In a property's row, a run is only a shadow. */
  private addRow(name: string, label: HTMLElement, bars: readonly Bar[], color?: string): void {
    const lanes: [number, number][][] = [];
    const elements = bars.map((bar) => {
      const [left, right] = [this.partAt(bar.begin), this.partAt(bar.end)].sort((a, b) => a - b);
      const reach = color ? right : Math.max(right, left + (bar.name.length + 2) * LETTER);
      let lane = lanes.findIndex((it) => it.every(([from, to]) => to <= left + 1e-9 || from >= reach - 1e-9));
      if (lane < 0) lane = lanes.length < MOST_LANES ? lanes.push([]) - 1 : MOST_LANES - 1;
      lanes[lane].push([left, reach]);
      const element =
        color && bar.word === "run" ? h("div", { className: "bar shadow" }) : this.buttonOf(bar, name, left, right);
      element.style.cssText = `left: ${100 * left}%; width: ${100 * (right - left)}%; --lane: ${lane}`;
      return element;
    });
    const track = h("div", { className: "track", style: `--lanes: ${lanes.length || 1}` }, ...elements);
    this.elements.push(
      h(
        "div",
        { className: "row", role: "group", ariaLabel: name, style: color ? `--tone: ${color}` : "" },
        label,
        track,
      ),
    );
  }

  private buttonOf(bar: Bar, row: string, left: number, right: number): HTMLElement {
    const { sheet, source } = this;
    const { text } = sheet;
    const ease = bar.segments.length === 1 && bar.segments[0].ease;
    const caption =
      bar.name || (bar.isSpring ? "spring" : ease ? text.slice(ease.from, ease.to).replace(/\s*\(.*/s, "") : "");
    const kinds = [
      "bar",
      bar.word,
      left === right && "instant",
      bar.isOverlay && "overlay",
      bar.end === null && "endless",
    ];
    const title = titleOf(bar);
    const id = `bar-${sheet.bars.indexOf(bar)}-${this.buttons.get(bar)?.length ?? 0}`;
    const button = h(
      "button",
      { id, className: kinds.filter(Boolean).join(" "), title, ariaLabel: `${row}: ${title}`, tabIndex: -1 },
      h("span", {}, caption),
    );
    this.buttons.get(bar)?.push(button);

    const onDrag = (element: HTMLElement, rewrite: () => Rewrite, selected = bar.text): HTMLElement => {
      element.onpointerdown = (down) => {
        if (down.button !== 0) return;
        down.stopPropagation();
        const perPixel = this.scale.seconds / (button.parentElement?.clientWidth ?? 1);
        const grid = Math.max(0.001, 10 ** Math.ceil(Math.log10(perPixel)));
        source.select(sheet, selected);
        const move = source.gesture(sheet, rewrite);
        this.scale.hold(true);
        drag(
          down,
          (dx) => move(dx * perPixel, grid),
          () => this.scale.hold(false),
        );
      };
      return element;
    };
    onDrag(button, () => shift(text, bar));
    // Keys without `over` have no one length to take the difference.
    if (hasLength(bar) && left < right && bar.word !== "step" && (bar.word !== "keys" || bar.length))
      button.append(onDrag(h("i", { className: "grip begin" }), () => trim(text, bar)));
    if (bar.word === "keys" && this.hasKeys) {
      bar.segments.forEach(({ time, end }, i) => {
        const key = h("i", { className: "key", style: `left: ${(100 * (this.partAt(end) - left)) / (right - left)}%` });
        if (time) button.append(onDrag(key, () => moveKey(text, bar, i), time));
      });
    }
    if (hasLength(bar) && bar.word !== "step")
      button.append(onDrag(h("i", { className: "grip end" }), () => resize(text, bar)));

    // A click by the pointer has selected already, perhaps a key.
    button.onclick = (event) => event.detail === 0 && source.select(sheet, bar.text);
    button.onkeydown = (event) => this.onKey(event, bar);
    return button;
  }

  private onKey(event: KeyboardEvent, bar: Bar): void {
    const { sheet, source } = this;
    const along = { ArrowLeft: -0.05, ArrowRight: 0.05 }[event.key];
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!along && !down) return;
    event.preventDefault();
    const next = down && sheet.bars.at((sheet.bars.indexOf(bar) + down) % sheet.bars.length);
    source.select(sheet, (next || bar).text);
    if (next) this.buttons.get(next)?.at(0)?.focus();
    // A key that repeats faster than the compiler is no error.
    else if (!event.repeat || source.isShown(sheet))
      source.gesture(sheet, () => (event.shiftKey ? resize : shift)(sheet.text, bar))(along ?? 0, 0.001);
  }
}
