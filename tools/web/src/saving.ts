// Snapshots and hot reload. The VM's bytes name objects by number, so the objects are kept beside them.

import { TweenError } from "./error.js";
import { type Entry, FIRST_OBJECT } from "./objects.js";
import { type Cast, Playback, readInfo, readPart } from "./playback.js";
import type { Program } from "./program.js";
import type { Roster } from "./roster.js";
import type { Paths } from "./values.js";

interface Saved {
  readonly roster: Roster;
  readonly entries: readonly Entry[];
  readonly playbacks: readonly (readonly [Playback, Cast])[];
}

const saves = new WeakMap<Uint8Array, Saved>();

/** Those that are in snapshots: not timers, nor those of `to` and `spring`. */
function casts(roster: Roster): [Playback, Cast][] {
  return roster.all().flatMap((it) => (it.cast ? [[it, it.cast] as [Playback, Cast]] : []));
}

/** @internal */
export function save(roster: Roster): Uint8Array<ArrayBuffer> {
  const bytes = roster.core.call("save").bytes();
  saves.set(bytes, { roster, entries: roster.objects.all(), playbacks: casts(roster) });
  return bytes;
}

/** @internal */
export function targetsOf(snapshot: Uint8Array): (object | undefined)[] {
  const targets: (object | undefined)[] = [];
  for (const { row, target } of saves.get(snapshot)?.entries ?? []) targets[row] = target;
  return Array.from(targets);
}

function restoreVm({ core }: Roster, snapshot: Uint8Array, programs: readonly Program[]): void {
  core.call("restore", snapshot, programs.length, ...programs.map((it) => it.addressIn(core.machine)));
}

/** Restores a snapshot that this Vm did not make, and learns from the VM what is in it. */
function adopt(
  roster: Roster,
  snapshot: Uint8Array,
  programs: readonly Program[],
  targets: readonly (object | undefined)[],
  paths: Paths,
): Saved {
  const timelines = programs.flatMap((it) => it.timelines);
  const entries = roster.objects.prepare(targets, timelines, paths);
  const byRow = new Map(entries.map((it) => [it.row, it]));
  const before = roster.core.call("save").bytes();
  restoreVm(roster, snapshot, programs);

  const handles = roster.core.call("handles");
  const playbacks: [Playback, Cast][] = [];
  for (const part of handles.list(() => readPart(handles))) {
    const reply = roster.core.call("info", part.high, part.low);
    readInfo(reply);
    const [name, entity] = [reply.text(), reply.number()];
    const timeline = timelines.find((it) => it.name === name);
    if (entity < 0 || !timeline) continue;
    const own = byRow.get(entity - FIRST_OBJECT);
    if (entity >= FIRST_OBJECT && !own) {
      restoreVm(roster, before, [...new Set(casts(roster).map(([, it]) => it.timeline.program))]);
      throw new TweenError("notFound", "this snapshot plays on objects: give restore the list from targetsOf");
    }
    // The VM does not say which others a playback names, so one that may name any keeps them all.
    const others = timeline.parameters.some((it) => it.type === "entity") ? entries : [];
    const named = [...(own ? [["", own] as const] : []), ...others.map((it) => ["?", it] as const)];
    const cast = { timeline, paths, keep: true, entries: named };
    playbacks.push([new Playback(roster, own?.target ?? entity, [part], cast), cast]);
  }
  return { roster, entries, playbacks };
}

/** @internal */
export function restore(
  roster: Roster,
  snapshot: Uint8Array,
  programs: readonly Program[],
  targets: readonly (object | undefined)[] | undefined,
  paths: Paths,
): void {
  let saved = saves.get(snapshot);
  if (saved?.roster === roster && !targets) restoreVm(roster, snapshot, programs);
  else saved = adopt(roster, snapshot, programs, targets ?? targetsOf(snapshot), paths);

  const before = casts(roster);
  for (const [playback] of before) roster.drop(playback, playback.parts[0]);
  roster.objects.replace(saved.entries);
  const byHandle = new Map(before.map(([it]) => [it.parts[0].low, it]));
  for (const [playback, cast] of saved.playbacks) {
    // A copy of this Vm's own snapshot has the same playbacks, whose listeners stay.
    const same = byHandle.get(playback.parts[0].low);
    const isSame = same?.parts[0].high === playback.parts[0].high && same.target === playback.target;
    roster.add(Object.assign(isSame ? same : playback, { cast }));
  }
  for (const [playback] of before) if (!roster.has(playback)) roster.abandon(playback);
}

/** A playback that cannot go on after a reload. */
export interface Casualty {
  playback: Playback;
  reason: string;
}

/** @internal */
export function reload(roster: Roster, old: Program, replacement: Program): Casualty[] {
  const { core } = roster;
  const addresses = [old.addressIn(core.machine), replacement.addressIn(core.machine)];
  const moved = casts(roster).flatMap(([playback, cast]) => {
    const timeline = replacement.timelines.find((it) => it.name === cast.timeline.name);
    return cast.timeline.program === old && timeline ? [[playback, { ...cast, timeline }] as const] : [];
  });
  for (const [, { timeline, paths, entries }] of moved) {
    for (const [, entry] of entries) roster.objects.subscribe(entry, timeline.fields, paths);
  }
  roster.objects.exchangeAll(true);
  const reply = core.call("reload", ...addresses);
  const casualties = reply.list(() => ({ playback: roster.find(readPart(reply)), reason: reply.text() }));
  for (const [playback, cast] of moved) roster.recast(playback, cast);
  return casualties.filter((it): it is Casualty => it.playback !== undefined);
}
