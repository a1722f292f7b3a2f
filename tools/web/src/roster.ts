// A Vm's playbacks, and the objects and numbers that each keeps in play.

import type { Core } from "./core.js";
import { refuse } from "./error.js";
import type { Item, Reply } from "./machine.js";
import { checkFields, type Entry, FIRST_OBJECT, Objects } from "./objects.js";
import { type Cast, type Outcome, type Part, type Playback, readPart } from "./playback.js";
import type { Field, Timeline } from "./program.js";
import { shown, type Target, whole } from "./values.js";
import { Variables } from "./variables.js";

const fieldsByParameter = new WeakMap<Timeline, Map<string, Field[]>>();

/** Those that a timeline drives on one of its entities. */
function drivenOn(timeline: Timeline, parameter: string): readonly Field[] | undefined {
  let groups = fieldsByParameter.get(timeline);
  if (!groups) {
    fieldsByParameter.set(timeline, (groups = new Map<string, Field[]>()));
    for (const field of timeline.fields) groups.set(field.entity, [...(groups.get(field.entity) ?? []), field]);
  }
  return groups.get(parameter);
}

export class Roster {
  readonly objects: Objects;
  readonly variables: Variables;
  /** By the low halves of their handles. */
  private readonly playbacks = new Map<number, Playback>();
  /** Those of `to` and `spring`, of whose targets the VM knows nothing. */
  private readonly loose = new Map<unknown, Set<Playback>>();

  constructor(readonly core: Core) {
    this.objects = new Objects(core);
    this.variables = new Variables(core);
  }

  /** A call about one playback of the VM's. Gives nothing if that is gone. */
  ask(call: string, { high, low }: Part, items: readonly Item[] = []): Reply | undefined {
    return this.core.ask(call, [high, low, ...items]);
  }

  find(part: Part): Playback | undefined {
    return this.playbacks.get(part.low);
  }

  /** Undefined for an object that has been removed. */
  targetOf(entity: number): Target | undefined {
    return entity < FIRST_OBJECT ? entity : this.objects.at(entity)?.target;
  }

  has(playback: Playback): boolean {
    return playback.parts.some((part) => this.find(part) === playback);
  }

  all(): Playback[] {
    return [...new Set(this.playbacks.values())];
  }

  looseOn(target: unknown): Playback[] {
    return [...(this.loose.get(target) ?? [])];
  }

  /** Those of a reply that is a list of handles. */
  listed(reply: Reply): Playback[] {
    return [...new Set(reply.list(() => readPart(reply)).flatMap((part) => this.find(part) ?? []))];
  }

  /** Gives a target's entity, ready for a play that has it as this parameter. An object is added to `entries`. */
  enlist(
    target: unknown,
    parameter: string,
    { timeline, paths }: Pick<Cast, "timeline" | "paths">,
    entries: (readonly [string, Entry])[],
  ): number {
    if (typeof target === "number") return whole("an index", target, 0, FIRST_OBJECT - 1);
    if (target !== Object(target)) refuse(`a target must be an object or an index, not ${shown(target)}`);
    const driven = drivenOn(timeline, parameter) ?? [];
    checkFields(target as object, driven, paths, false);
    const entry = this.objects.entryOf(target as object);
    // One that is tracked is read for the fields that others are driven on.
    this.objects.subscribe(entry, timeline.fields, paths, driven);
    this.objects.exchange(entry);
    entries.push([parameter, entry]);
    return FIRST_OBJECT + entry.row;
  }

  add(playback: Playback): Playback {
    for (const part of playback.parts) this.playbacks.set(part.low, playback);
    if (playback.cast) {
      this.use(playback.cast, 1);
    } else if (playback.target) {
      this.loose.set(playback.target, (this.loose.get(playback.target) ?? new Set<Playback>()).add(playback));
    }
    return playback;
  }

  recast(playback: Playback, cast: Cast): void {
    this.use(cast, 1);
    if (playback.cast) this.use(playback.cast, -1);
    playback.cast = cast;
  }

  /** Brings the objects of playbacks and the VM's copies together. */
  exchange(playbacks: readonly Playback[]): void {
    for (const playback of playbacks) {
      for (const [, entry] of playback.cast?.entries ?? []) this.objects.exchange(entry);
      for (const part of playback.parts) if (part.cell && this.find(part)) this.variables.exchange([part.cell]);
    }
  }

  /** Makes a call that may read or write what the playbacks move. */
  touching<T>(playbacks: readonly Playback[], work: () => T): T {
    if (this.core.isDestroyed) return work();
    this.exchange(playbacks);
    const result = work();
    this.exchange(playbacks);
    return result;
  }

  /** Hears of the end of one of the VM's playbacks. A kept one stays until `sweep` finds it gone. */
  end(part: Part, outcome: Outcome, isGone = false): void {
    const playback = this.find(part);
    if (!playback) return;
    if (playback.cast || outcome === "cancelled") playback.outcome = outcome;
    this.exchange([playback]);
    const stays = !isGone && playback.cast?.keep && outcome === "finished";
    if (!stays) this.drop(playback, part);
    if (!stays && this.has(playback)) return;
    playback.announceEnd();
    this.exchange([playback]);
  }

  /** Tells those who wait for a playback that it has gone without an end. */
  abandon(playback: Playback): void {
    playback.outcome = "cancelled";
    playback.announceEnd();
  }

  /** Lets go of what the VM has let go of. */
  sweep(playbacksInVm: number): void {
    for (const playback of this.playbacks.size > playbacksInVm ? this.playbacks.values() : []) {
      if (playback.cast?.keep && !playback.info) this.end(playback.parts[0], playback.outcome, true);
    }
    this.objects.dropUnused();
  }

  /** Forgets one part, without a word to anyone. */
  drop(playback: Playback, { low }: Part): void {
    if (!this.playbacks.delete(low)) return;
    if (playback.cast) this.use(playback.cast, -1);
    const cell = playback.parts.find((it) => it.low === low)?.cell;
    if (!cell) return;
    this.variables.release(cell);
    const others = this.loose.get(playback.target);
    if (!this.has(playback) && others?.delete(playback) && others.size === 0) this.loose.delete(playback.target);
  }

  private use({ timeline, paths, entries }: Cast, change: 1 | -1): void {
    for (const [parameter, entry] of entries) {
      this.objects.use(entry, change);
      if (change < 0) continue;
      this.objects.exchange(entry);
      this.core.guard(() => {
        checkFields(entry.target, drivenOn(timeline, parameter) ?? [], paths, true);
      });
    }
  }
}
