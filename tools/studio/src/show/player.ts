// Moves a show's time on, frame by frame.

import { clamp, Signal } from "../support.js";
import type { Show, ShowEvent } from "./show.js";

const FRAME = 1 / 60;
/** The end stays this long before a loop begins again. */
export const REST = 0.5;
/** Time stands still for a tab that has been hidden, or a machine that is slow. */
const LONGEST_FRAME = 0.1;
const MOST_MILLISECONDS = 1500;

export class Player {
  show?: Show;
  isPlaying = true;
  speed = 1;
  loops = true;

  /** Another show, or other settings. */
  readonly changed = new Signal();
  /** Something must be drawn again; with the events since last time. */
  readonly frame = new Signal<[events: ShowEvent[]]>();
  /** It is about to begin again. */
  readonly rewinding = new Signal();
  readonly failed = new Signal<[error: unknown]>();

  private rested = 0;
  private isStale = true;
  /** Only the last seek of a frame is carried out. */
  private goal?: number;

  constructor() {
    let last = 0;
    const onFrame = (now: number): void => {
      requestAnimationFrame(onFrame);
      const seconds = clamp((now - last) / 1000, 0, LONGEST_FRAME);
      last = now;
      const began = performance.now();
      try {
        // A dialog has the machine to itself.
        this.advance(this.isPlaying && !document.querySelector("dialog[open]") ? seconds * this.speed : 0);
        if (performance.now() - began > MOST_MILLISECONDS && this.isPlaying) {
          this.set({ isPlaying: false });
          this.failed.fire("Paused: a frame of this takes more than a second. Try fewer entities.");
        }
      } catch (error) {
        this.show = undefined;
        this.set({});
        this.failed.fire(error);
      }
    };
    requestAnimationFrame(onFrame);
  }

  get time(): number {
    return this.goal ?? this.show?.time ?? 0;
  }

  present(show: Show | undefined): void {
    const old = this.show;
    this.show = show;
    this.goal = undefined;
    this.rested = 0;
    this.set({});
    old?.dispose();
  }

  set(settings: Partial<Pick<Player, "isPlaying" | "speed" | "loops">>): void {
    Object.assign(this, settings);
    this.redraw();
    this.changed.fire();
  }

  redraw(): void {
    this.isStale = true;
  }

  toggle(): void {
    if (!this.isPlaying && this.hasEnded) this.restart();
    this.set({ isPlaying: !this.isPlaying });
  }

  restart(): void {
    this.rewinding.fire();
    this.seek(0);
  }

  seek(time: number): void {
    this.goal = clamp(time, 0, this.show?.isEndless ? Infinity : (this.show?.span ?? 0));
    this.rested = 0;
  }

  step(frames: number): void {
    this.set({ isPlaying: false });
    this.seek((Math.round(this.time / FRAME) + frames) * FRAME);
  }

  private get hasEnded(): boolean {
    return this.show !== undefined && !this.show.isEndless && this.time >= this.show.span;
  }

  private advance(seconds: number): void {
    if (seconds > 0 && this.hasEnded) {
      if (!this.loops) this.set({ isPlaying: false });
      else if ((this.rested += seconds) >= REST) this.restart();
    }
    const { show, goal } = this;
    this.goal = undefined;
    let events: ShowEvent[] = [];
    if (show && (goal !== undefined || seconds > 0)) {
      events = show.goTo(goal ?? Math.min(show.time + seconds, show.isEndless ? Infinity : show.span));
      if (goal) events = [];
    } else if (!this.isStale) {
      return;
    }
    this.isStale = false;
    this.frame.fire(events);
  }
}
