// The middle of the page: the picture, the gauges, the events that have just fired, and why nothing plays.

import { byId, fill, h } from "../dom.js";
import type { Production } from "../production.js";
import { LiveShow } from "../show/live.js";
import type { Player } from "../show/player.js";
import type { Show, ShowEvent } from "../show/show.js";
import { clamp } from "../support.js";
import { makeGauges } from "./gauges.js";
import type { Model } from "./model.js";
import { Painter } from "./painter.js";

const MOST_EVENTS = 4;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Stage {
  image?: ImageBitmap;
  private model?: Model;
  private readonly element = byId("stage");
  private readonly canvas = byId("flat") as HTMLCanvasElement;
  private readonly painter = new Painter(this.canvas, [170, 120]);
  private gauged?: { show: Show | undefined; update: () => void };

  constructor(
    private readonly production: Production,
    private readonly player: Player,
  ) {
    const { canvas, painter } = this;
    player.frame.on((events) => this.draw(events));
    let subject = "";
    production.staged.on(() => {
      const next = `${production.path} ${production.setup.timeline}`;
      if (next !== subject) this.zoomBy(0);
      subject = next;
      this.explain();
    });
    new ResizeObserver(() => player.redraw()).observe(this.element);
    canvas.onpointermove = (it) => production.movePointer(painter.toStage(it.offsetX, it.offsetY));
    canvas.onwheel = (it) => {
      it.preventDefault();
      this.zoomBy(Math.exp(-it.deltaY / 500));
    };
    this.element.onkeydown = (it) => {
      const way = it.shiftKey && ARROWS[it.key];
      if (!way) return;
      it.preventDefault();
      const [x, y] = production.pointer;
      production.movePointer([x + (30 * way[0]) / painter.camera.scale, y + (30 * way[1]) / painter.camera.scale]);
    };
  }

  /** Zero goes back to the fit. */
  zoomBy(factor: number): void {
    const { camera } = this.painter;
    camera.zoom = factor ? clamp(camera.zoom * factor, 0.1, 50) : 1;
    this.player.redraw();
  }

  setModel(model: Model | undefined): void {
    this.model?.dispose();
    this.model?.canvas.remove();
    this.model = model;
    if (model) this.canvas.after(model.canvas);
  }

  private draw(events: readonly ShowEvent[]): void {
    const { production, player } = this;
    const { show } = player;
    // While a model's file is being built, the last show plays on.
    const isModel = show instanceof LiveShow && show.plan.crowd === 0;
    this.canvas.hidden = isModel;
    if (this.model) this.model.canvas.hidden = !isModel;
    if (isModel) this.model?.draw(show);
    else if (!this.painter.draw(show, { ...production.setup, image: this.image, hasCaptions: true })) player.redraw();

    if (!this.gauged || this.gauged.show !== show)
      this.gauged = { show, update: makeGauges(byId("gauges"), isModel ? undefined : show) };
    this.gauged.update();

    const list = byId("events");
    for (const name of [...new Set(events.map((it) => it.name))].slice(-MOST_EVENTS)) {
      const others = [...list.children].filter((it) => it.textContent !== name);
      for (const it of list.querySelectorAll("span")) if (!others.slice(1 - MOST_EVENTS).includes(it)) it.remove();
      list.append(h("span", { onanimationend: (it) => (it.target as Element).remove() }, name));
    }
  }

  private explain(): void {
    const { path, trouble, good, checked } = this.production;
    const { show } = this.player;
    let words: [string, string] | undefined;
    if (trouble) words = [show ? "" : "This cannot be played", show ? `Not played: ${trouble}` : trouble];
    else if (!path) words = ["Nothing is playing", "Open a file, or take one from the gallery."];
    else if (!good && checked) words = [`${path} has errors`, "It will play as soon as they are fixed."];
    else if (!show && good)
      words = [`${path} has no timeline`, "Try: timeline go { to translateX 200 over 1s backOut }"];
    else if (show?.actors.length === 0) words = [`${path} has no entity`, "Try: 0s play NAME on hero"];
    const note = fill(byId("stage-note"), words?.[0] && h("b", {}, words[0]), words?.[1]);
    note.hidden = !words;
    note.className = words?.[0] ? "empty" : "banner";
  }
}
