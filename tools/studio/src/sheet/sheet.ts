// The dope sheet: a ruler, the tracks, the curves, and the playhead over them all.

import { fill, h, setText } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import type { Production } from "../production.js";
import type { Player } from "../show/player.js";
import { isCyclic } from "../show/setup.js";
import { windowOf } from "../show/show.js";
import { brief, roundUp } from "../support.js";
import type { Bar, Sheet } from "../tools/protocol.js";
import { actorOf, drawCurves } from "./curves.js";
import { showEase } from "./ease.js";
import type { SheetSource } from "./source.js";
import { Tracks } from "./tracks.js";

/** So that the last bar can be made longer. */
const ROOM = 1.08;
const MOST_VALUES = 40;

export class DopeSheet {
  private readonly ticks = h("div", { className: "ticks" });
  private readonly scrubber = h("input", { type: "range", min: "0", step: "any", ariaLabel: "Playhead" });
  private readonly rows = h("div", { className: "rows" });
  private readonly ease = h("div", { className: "ease" });
  private readonly curves = h("canvas", { role: "img", ariaLabel: "Curves" });
  private readonly playhead = h("div", { className: "playhead" });

  private tracks?: Tracks;
  private drawn?: { sheet: Sheet | undefined; seconds: number; offset: number };
  /** The width in seconds, while a drag lasts. */
  private held?: number;
  /** The bar that the cursor is in, and its segment, by their places. They stay while the sheet is behind the text. */
  private lit = { bar: -1, segment: 0 };
  private curvesKey: unknown[] = [];

  constructor(
    parent: HTMLElement,
    private readonly production: Production,
    private readonly player: Player,
    private readonly source: SheetSource,
    editor: Editor,
  ) {
    const { scrubber } = this;
    const ruler = h("div", { className: "ruler" }, this.ticks, scrubber);
    fill(parent, ruler, this.rows, this.ease, this.curves, h("div", { className: "over" }, this.playhead));
    scrubber.oninput = () => {
      const { show } = player;
      if (!show) return;
      player.set({ isPlaying: false });
      player.seek(windowOf(show) + Math.min(scrubber.valueAsNumber, show.span * (show.isEndless ? 1 - 1e-6 : 1)));
    };
    player.frame.on(() => this.draw());
    production.staged.on(() => player.redraw());
    editor.moved.on(() => this.light(true));
    new ResizeObserver(() => player.redraw()).observe(parent);
  }

  private get litBar(): Bar | undefined {
    return this.drawn?.sheet?.bars[this.lit.bar];
  }

  private draw(): void {
    const { production, player, scrubber } = this;
    const { show } = player;
    const { sheet, timeline } = production;
    const begin = show ? windowOf(show) : 0;
    const span = show?.span ?? Math.max(1, ...(sheet?.bars.map((it) => it.end ?? 0) ?? []));
    const seconds = this.held ?? span * ROOM;
    const offset = production.rig || (timeline && isCyclic(timeline)) ? 0 : begin;
    const old = this.drawn;
    this.drawn = { sheet, seconds, offset };
    if (old?.offset !== offset || old.seconds !== seconds) this.drawTicks(offset, seconds);
    if (!old || old.sheet !== sheet || old.seconds !== seconds || old.offset !== offset)
      this.drawTracks(sheet, offset, seconds);

    const time = (show?.time ?? 0) - begin;
    Object.assign(scrubber, {
      max: String(span),
      value: String(time),
      disabled: !show,
      ariaValueText: `${time.toFixed(2)} s`,
    });
    scrubber.style.width = `${(100 * span) / seconds}%`;
    this.playhead.style.left = `${(100 * time) / seconds}%`;
    this.playhead.hidden = !show;

    const rows = sheet?.rows ?? [];
    const isRecorded = show?.actors.some((it) => it.isPointer);
    const key = [show?.trace, sheet, this.litBar, seconds, this.curves.clientWidth, isRecorded && time];
    if (key.some((it, i) => it !== this.curvesKey[i]))
      drawCurves(this.curves, show, rows, this.litBar?.rows ?? [], span / seconds);
    this.curvesKey = key;
    // Where the pointer will go is not known.
    this.curves.style.clipPath = isRecorded ? `inset(0 ${100 - (100 * time) / seconds}% 0 0)` : "";

    this.tracks?.outputs.slice(0, MOST_VALUES).forEach((output, row) => {
      const valueOf = (field: string): number =>
        show?.values[actorOf(show, rows[row]) * show.fields.length + show.fields.indexOf(field)] ?? NaN;
      const values = rows[row].fields.map(valueOf);
      const fits = values.length <= 2 && values.every(Number.isFinite);
      setText(output, fits ? values.map((it) => brief(it, Math.abs(it) < 10 ? 2 : 0)).join(", ") : "");
    });
  }

  private drawTicks(begin: number, seconds: number): void {
    const step = roundUp(seconds / 11);
    const times = Array.from({ length: Math.ceil(seconds / step) }, (_, i) => i * step);
    fill(
      this.ticks,
      ...times.map((it) => h("span", { style: `left: ${(100 * it) / seconds}%` }, `${brief(begin + it, 4)}s`)),
    );
  }

  private drawTracks(sheet: Sheet | undefined, begin: number, seconds: number): void {
    const hold = (isHeld: boolean): void => {
      this.held = isHeld ? seconds : undefined;
      this.player.redraw();
    };
    this.tracks = sheet && new Tracks(sheet, { begin, seconds, hold }, this.source);
    const elements = this.tracks?.elements ?? [];
    const empty = sheet ? "There is nothing in it yet." : "The statements of the timeline that plays appear here.";
    // The same id then finds the bar that had the focus.
    fill(this.rows, h("div", {}, ...elements), elements.length === 0 && h("p", { className: "empty" }, empty));
    this.light(false);
  }

  private light(hasMoved: boolean): void {
    const { source, tracks } = this;
    const sheet = this.drawn?.sheet;
    if (sheet && source.isShown(sheet)) {
      const { bar, segment } = source.atCursor(sheet) ?? {};
      this.lit = {
        bar: bar ? sheet.bars.indexOf(bar) : -1,
        segment: segment ? (bar?.segments.indexOf(segment) ?? 0) : 0,
      };
    } else if (!sheet || !source.isOpen(sheet)) {
      this.lit = { bar: -1, segment: 0 };
    }
    const { litBar } = this;
    for (const [bar, buttons] of tracks?.buttons ?? []) {
      buttons.forEach((it, i) => {
        it.ariaCurrent = String(bar === litBar);
        it.tabIndex = i === 0 && bar === (litBar ?? sheet?.bars[0]) ? 0 : -1;
      });
    }
    if (hasMoved && litBar && this.held === undefined && !this.rows.matches(":hover")) {
      tracks?.buttons.get(litBar)?.at(0)?.parentElement?.scrollIntoView({ block: "nearest" });
    }
    showEase(this.ease, source, sheet, litBar, litBar?.segments.at(this.lit.segment));
    this.player.redraw();
  }
}
