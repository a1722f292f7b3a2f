// Delivers what a tick stops for. The VM is then at that moment, and waits.

import type { Reply } from "./machine.js";
import { FIRST_OBJECT } from "./objects.js";
import { type Playback, readPart } from "./playback.js";
import type { Roster } from "./roster.js";
import type { Target } from "./values.js";

/** An `emit`, `onComplete` or `onCancel`. */
export interface TweenEvent {
  name: string;
  target: Target | undefined;
  playback: Playback | undefined;
  values: number[];
  /** The moment at which it fell due, on the scale of `Vm.now`. */
  time: number;
  /** The playhead passed it going backwards. */
  backwards: boolean;
  /** `finish` jumped over it. */
  skipped: boolean;
}

/** @internal */
export class Listeners {
  /** Replaced and never changed, so that a listener may add or remove one. */
  private listeners: readonly { call: (event: TweenEvent) => void }[] = [];
  private readonly tags = new Map<string, (() => void)[]>();

  constructor(private readonly roster: Roster) {}

  add(call: (event: TweenEvent) => void): () => void {
    const added = { call };
    this.listeners = [...this.listeners, added];
    return () => {
      this.listeners = this.listeners.filter((it) => it !== added);
    };
  }

  addForTag(tag: string, callback: () => void): void {
    this.tags.set(tag, [...(this.tags.get(tag) ?? []), callback]);
  }

  /** Takes the reply to `continueTick`, and gives whether the tick goes on. */
  deliver(reply: Reply): boolean {
    if (!reply.flag()) return false;
    // A listener's own calls overwrite the reply.
    const events = reply.list(() => this.read(reply));
    const ends = reply.list(() => ({ part: readPart(reply), isFinished: reply.flag() }));
    for (const event of events) this.announce(event);
    for (const { part, isFinished } of ends) this.roster.end(part, isFinished ? "finished" : "cancelled");
    if (ends.length > 0) this.announceTags();
    return true;
  }

  /** Calls back for the tags that nothing has. */
  announceTags(): void {
    const { core } = this.roster;
    for (const [tag, callbacks] of this.tags.size > 0 ? [...this.tags] : []) {
      if (tag && core.call("isAnimating", tag).flag()) continue;
      this.tags.delete(tag);
      for (const callback of callbacks) core.guard(callback);
    }
  }

  private read(reply: Reply): TweenEvent {
    const playback = this.roster.find(readPart(reply));
    const entity = reply.number();
    // An object that has been removed may have left its row to another.
    const named = playback?.cast?.entries.find(([, entry]) => FIRST_OBJECT + entry.row === entity);
    return {
      name: reply.text(),
      target: named?.[1].target ?? this.roster.targetOf(entity) ?? playback?.target,
      playback,
      time: reply.number(),
      backwards: reply.flag(),
      skipped: reply.flag(),
      values: reply.list(() => reply.number()),
    };
  }

  private announce(event: TweenEvent): void {
    const own = event.playback?.listeners?.filter(([name]) => name === event.name) ?? [];
    if (own.length + this.listeners.length === 0) return;
    const { core } = this.roster;
    this.roster.touching(event.playback ? [event.playback] : [], () => {
      for (const [, listener] of own) core.guard(listener.bind(undefined, event.target, ...event.values));
      for (const { call } of this.listeners) core.guard(call.bind(undefined, event));
    });
  }
}
