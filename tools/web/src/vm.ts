import { Core } from "./core.js";
import { refuse, TweenError } from "./error.js";
import { Listeners, type TweenEvent } from "./listeners.js";
import type { Item, Machine } from "./machine.js";
import { type Entry, FIRST_OBJECT } from "./objects.js";
import { type Listener, type Part, Playback, readPart } from "./playback.js";
import { Program, Timeline } from "./program.js";
import { Roster } from "./roster.js";
import { type Casualty, reload, restore, save, targetsOf } from "./saving.js";
import * as values from "./values.js";
import type {
  Clock,
  Paths,
  PlayManyOptions,
  PlayOptions,
  SpringOptions,
  Target,
  TimerOptions,
  ToOptions,
} from "./values.js";
import { aimsOf, type Goal } from "./variables.js";

export interface VmOptions {
  /** For `random`, in the plays that give no seed of their own. */
  seed?: number;
  paths?: Paths;
  /** A tick delivers this many events, the earliest. By default 1,048,576. */
  maxEventsPerTick?: number;
}

/** One component of many entities, which are its indices. */
export interface Crowd {
  /** `fields.length` numbers for each entity, at first all 0. Ask for it again after any call, which may move it. */
  readonly values: Float32Array<ArrayBuffer>;
  readonly fields: readonly string[];
  readonly count: number;
}

/** The playbacks that were played on a target, or those that have a tag. */
export type Group = Target | string;

/** Fills `out` with the value `weight` of the way from `from` to `to`. */
export type Interpolator = (from: Float32Array, to: Float32Array, weight: number, out: Float32Array) => void;

/** Plays timelines on objects and arrays. A listener may call anything but `tick`, `save`, `restore` and `reload`. */
export class Vm {
  readonly #core: Core;
  readonly #roster: Roster;
  readonly #listeners: Listeners;
  readonly #paths: Paths;
  readonly #clocks = new WeakMap<Clock, number>();
  readonly #arrays = new Map<string, { address: number; size: number }>();
  #isTicking = false;

  /** @internal */
  constructor(machine: Machine, options: VmOptions) {
    values.checkOptions("createVm", options, new Set(["seed", "paths", "maxEventsPerTick"]));
    const created = machine.call("createVm", [
      values.whole("maxEventsPerTick", options.maxEventsPerTick ?? 2 ** 20, 0, 2 ** 32 - 1),
      values.whole("seed", options.seed ?? 0, 0, Number.MAX_SAFE_INTEGER),
    ]);
    this.#core = new Core(machine, created.number());
    this.#roster = new Roster(this.#core);
    this.#listeners = new Listeners(this.#roster);
    this.#paths = { ...options.paths };
  }

  // ---- Binding

  /** Keeps a component in an array, which is far quicker than objects. Binding it again replaces the array. */
  bindArray(component: string, fields: readonly string[], count: number): Crowd {
    const core = this.#core;
    const names = fields.map((it) => values.text("a field", it));
    const places = names.flatMap((name, i) => [name, 4 * i]);
    const size = names.length * values.whole("the count", count, 0, FIRST_OBJECT - 1);
    const array = { address: core.allocate(4 * size), size };
    try {
      core.call(
        "bind",
        values.text("a component", component),
        0,
        array.address,
        4 * names.length,
        count,
        names.length,
        ...places,
      );
    } catch (error) {
      core.free(array.address);
      throw error;
    }
    const old = this.#arrays.get(component);
    if (old) core.free(Object.assign(old, { size: 0 }).address);
    this.#arrays.set(component, array);
    this.#roster.objects.follow(component, names);
    const view = (): Float32Array<ArrayBuffer> => core.machine.floats(array.address, core.isDestroyed ? 0 : array.size);
    let last = view();
    return {
      get values() {
        return last.length > 0 && last.length === array.size && !core.isDestroyed ? last : (last = view());
      },
      fields: names,
      count,
    };
  }

  /** Supplies an `extern ease`. It must be pure. */
  registerEase(name: string, ease: (t: number) => number): void {
    this.#core.supply("registerEase", values.text("the name", name), ease);
  }

  /** Supplies an `extern property`. It must be pure. */
  registerInterpolator(name: string, interpolator: Interpolator): void {
    this.#core.supply("registerInterpolator", values.text("the name", name), interpolator);
  }

  // ---- Playing

  /** An object gets the defaults of the fields that it lacks. Nothing moves until the next tick. */
  play(timeline: Timeline, target: Target, options: PlayOptions = {}): Playback {
    values.checkOptions("play", options, values.OPTIONS.play);
    return this.#play(timeline, [target], options, undefined)[0];
  }

  /** Plays on all the targets or on none. */
  playMany(timeline: Timeline, targets: Iterable<Target>, options: PlayManyOptions = {}): Playback[] {
    values.checkOptions("playMany", options, values.OPTIONS.playMany);
    return this.#play(timeline, [...targets], options, values.number("stagger", options.stagger ?? 0));
  }

  /** Moves numbers of any object, with no timeline. Each takes over from an earlier `to` or `spring` on it. */
  to(target: object, goal: Goal, seconds: number, options: ToOptions = {}): Playback {
    const items: Item[] = [values.number("the time", seconds)];
    this.#putOptions(items, "to", options);
    values.putEase(items, options.ease ?? "linear");
    return this.#move("to", target, goal, items);
  }

  /** The same by a spring, which keeps the velocity that each number has. */
  spring(target: object, goal: Goal, options: SpringOptions = {}): Playback {
    const items: Item[] = [values.number("period", options.period ?? 0.5)];
    this.#putOptions(items, "spring", options);
    return this.#move("spring", target, goal, [...items, values.number("bounce", options.bounce ?? 0)]);
  }

  /** A timer: a playback that moves nothing, and calls back if it finishes. */
  after(seconds: number, callback?: () => void, options: TimerOptions = {}): Playback {
    const items: Item[] = [values.number("the time", seconds)];
    this.#putOptions(items, "after", options);
    const timer = this.#roster.add(
      new Playback(this.#roster, undefined, [readPart(this.#core.call("after", ...items))]),
    );
    return timer.onEnd((outcome) => {
      if (outcome === "finished") callback?.();
    });
  }

  /**
   * Moves time on, writes the fields, and calls the listeners, each at its moment. If any throws, the tick still goes to
   * its end, and then throws the first error.
   */
  tick(seconds: number): void {
    const { objects, variables } = this.#roster;
    this.#requireRest("tick");
    values.number("the time", seconds);
    this.#isTicking = true;
    try {
      this.#listeners.announceTags();
      objects.exchangeAll(true);
      variables.exchangeAll(true);
      this.#core.call("beginTick", seconds);
      while (this.#listeners.deliver(this.#core.call("continueTick")));
      objects.exchangeAll(false);
      variables.exchangeAll(false);
      this.#roster.sweep(this.playbackCount);
    } finally {
      this.#isTicking = false;
    }
    const thrown = this.#core.takeThrown();
    if (thrown) throw thrown.error;
  }

  // ---- Events

  /** Listens to the events of one name. Gives a function that stops that. */
  on(event: string, listener: Listener): () => void {
    values.text("the event", event);
    return this.onEvent((it) => {
      if (it.name === event) listener(it.target, ...it.values);
    });
  }

  /** The same for every event. */
  onEvent(listener: (event: TweenEvent) => void): () => void {
    return this.#listeners.add(listener);
  }

  /** Calls back once, when the last playback with the tag has ended; if there is none, in the next tick. */
  onEnd(tag: string, callback: () => void): void {
    this.#listeners.addForTag(values.text("a tag", tag), callback);
  }

  /** In a listener, brings a target other than the event's up to the event's moment, before you read or write it. */
  settle(target: Target): void {
    const entity = this.#entityOf(target);
    if (entity !== undefined) this.#core.call("settle", entity);
    const entry = this.#roster.objects.at(entity ?? 0);
    if (entry) this.#roster.objects.exchange(entry);
    const loose = this.#roster.looseOn(target);
    for (const { cell } of loose.flatMap((it) => it.parts))
      if (cell?.uses) this.#core.call("settleVariable", cell.address);
    this.#roster.exchange(loose);
  }

  // ---- Control

  pause(group: Group): void {
    this.#control("pause", group);
  }

  resume(group: Group): void {
    this.#control("resume", group);
  }

  cancel(group: Group): void {
    this.#control("cancel", group);
  }

  /** Endless playbacks go on. */
  finish(group: Group): void {
    this.#control("finish", group);
  }

  /** Says that a target has died: its playbacks are cancelled, it is not touched again, and others stop tracking it. */
  remove(target: Target): void {
    for (const playback of this.#roster.looseOn(target)) playback.cancel();
    const entity = this.#entityOf(target);
    const entry = this.#roster.objects.at(entity ?? 0);
    if (entry) this.#roster.objects.remove(entry);
    else if (entity !== undefined) this.#core.call("remove", entity);
  }

  /** A clock scales all that plays on it, and lasts as long as the Vm. */
  addClock(parent?: Clock): Clock {
    const id = this.#core.call("addClock", this.#clockOf(parent)).number();
    const call = (name: string, ...items: Item[]): number => this.#core.call(name, id, ...items).number();
    const clock = {
      get rate() {
        return call("rate");
      },
      set rate(rate) {
        call("setRate", values.number("a rate", rate));
      },
    };
    this.#clocks.set(clock, id);
    return clock;
  }

  // ---- Queries

  /** The sum of the ticks; in a listener, the event's moment. */
  get now(): number {
    return this.#status(0);
  }

  /** Whether ticks have nothing left to do. */
  get isIdle(): boolean {
    return this.#status(1) !== 0;
  }

  /** Those whose end has not been delivered, and those that are kept. */
  get playbackCount(): number {
    return this.#status(2);
  }

  isAnimating(group: Group): boolean {
    const items = this.#groupOf(group);
    return (items && this.#core.call("isAnimating", ...items).flag()) === true || this.#looseUnderWay(group).length > 0;
  }

  /** Those that are waiting, playing or paused: all, or a group's. */
  playbacks(group?: Group): Playback[] {
    if (group === undefined) return this.#roster.listed(this.#core.call("handles"));
    const items = this.#groupOf(group);
    return [
      ...(items ? this.#roster.listed(this.#core.call("handlesOf", ...items)) : []),
      ...this.#looseUnderWay(group),
    ];
  }

  // ---- Snapshots and hot reload

  /** Time, clocks and playbacks, as bytes that any platform can restore. Values, timers and `to` are not in it. */
  save(): Uint8Array<ArrayBuffer> {
    return save(this.#roster);
  }

  /** The objects that a result of `save` plays on, in the order that `restore` takes them. */
  targetsOf(snapshot: Uint8Array): (object | undefined)[] {
    return targetsOf(snapshot);
  }

  /** The array that `save` gave knows its objects. For bytes that have been copied or stored, give `targets`. */
  restore(
    snapshot: Uint8Array,
    programs: Program | readonly Program[],
    targets?: readonly (object | undefined)[],
  ): void {
    this.#requireRest("restore");
    if (!(snapshot instanceof Uint8Array)) refuse("a snapshot must be a Uint8Array");
    restore(this.#roster, snapshot, [programs].flat().map(checkProgram), targets, this.#paths);
  }

  /** Moves the playbacks of `old` to the timelines of the same names, each at its time. Gives those that cannot go on. */
  reload(old: Program, replacement: Program): Casualty[] {
    this.#requireRest("reload");
    return reload(this.#roster, checkProgram(old), checkProgram(replacement));
  }

  /** Frees its memory now, rather than when it has been collected. Its playbacks end as cancelled. */
  dispose(): void {
    this.#requireRest("dispose");
    if (this.#core.isDestroyed) return;
    const playbacks = this.#roster.all();
    for (const playback of playbacks) for (const part of playback.parts) this.#roster.drop(playback, part);
    this.#roster.objects.replace([]);
    this.#core.destroy();
    for (const playback of playbacks) this.#roster.abandon(playback);
  }

  #requireRest(call: string): void {
    if (this.#isTicking) throw new TweenError("notAllowed", `'${call}' cannot be called during a tick`);
  }

  #status(place: number): number {
    const reply = this.#core.call("status");
    return [reply.number(), reply.number(), reply.number()][place];
  }

  #clockOf(clock: Clock | undefined): number {
    return clock === undefined ? 0 : (this.#clocks.get(clock) ?? refuse("a clock must come from this Vm's addClock"));
  }

  #putOptions(items: Item[], call: keyof typeof values.OPTIONS, options: PlayOptions): void {
    values.checkOptions(call, options, values.OPTIONS[call]);
    values.putOptions(items, options, this.#clockOf(options.clock));
  }

  /** Undefined for an object that no timeline names. */
  #entityOf(target: unknown): number | undefined {
    if (target !== Object(target)) return values.whole("a target that is no object", target, 0, FIRST_OBJECT - 1);
    const entry = this.#roster.objects.find(target as object);
    return entry && FIRST_OBJECT + entry.row;
  }

  #groupOf(group: Group): Item[] | undefined {
    if (typeof group === "string") return group ? [group] : undefined;
    const entity = this.#entityOf(group);
    return entity === undefined ? undefined : ["", entity];
  }

  #looseUnderWay(group: Group): Playback[] {
    return this.#roster.looseOn(group).filter(({ state }) => state !== "finished" && state !== "cancelled");
  }

  #control(call: "pause" | "resume" | "cancel" | "finish", group: Group): void {
    const items = this.#groupOf(group);
    if (items) this.#roster.touching(this.playbacks(group), () => this.#core.call(`${call}All`, ...items));
    for (const playback of this.#looseUnderWay(group)) {
      if (call !== "finish" || playback.info?.length !== Infinity) playback[call]();
    }
  }

  #play(timeline: Timeline, targets: readonly Target[], options: PlayOptions, stagger: number | undefined): Playback[] {
    if (!(timeline instanceof Timeline))
      refuse(`a timeline must come from a program, and this is ${values.shown(timeline)}`);
    const roster = this.#roster;
    const how = { timeline, paths: options.paths ?? this.#paths, keep: Boolean(options.keep) };
    const items = this.#core.begin();
    items.push(timeline.program.addressIn(this.#core.machine), timeline.index);
    values.putOptions(items, options, this.#clockOf(options.clock));

    const named: [string, Entry][] = [];
    const given = Object.entries(options.args ?? {}).filter(([, value]) => value !== undefined);
    items.push(given.length);
    for (const [key, value] of given) {
      const parameter = values.parameterOf(timeline, Array.isArray(options.args) ? Number(key) : key);
      values.putArgument(items, parameter, value, (target, name) => roster.enlist(target, name, how, named));
    }
    items.push(...(stagger === undefined ? [false] : [true, stagger, targets.length]));
    const forIndices = { ...how, entries: named };
    const casts = targets.map((target) => {
      const cast = typeof target === "number" ? forIndices : { ...how, entries: [...named] };
      items.push(roster.enlist(target, "", how, cast.entries));
      return cast;
    });

    const reply = this.#core.send("play", items);
    // A fade to what is already playing gives that again.
    return reply
      .list(() => readPart(reply))
      .map((part, i) => roster.find(part) ?? roster.add(new Playback(roster, targets[i], [part], casts[i])));
  }

  #move(call: string, target: object, goal: Goal, items: readonly Item[]): Playback {
    if (target !== Object(target)) refuse(`the target must be an object, not ${values.shown(target)}`);
    const { variables } = this.#roster;
    const aims = goal === Object(goal) ? aimsOf(target, goal) : [];
    if (aims.length === 0) refuse("the goal must be an object with some numbers");
    // The aims are sound and the options are shared, so only the first can be refused.
    const parts = aims.map((aim): Part => {
      const cell = variables.take(aim);
      try {
        return { ...readPart(this.#core.call(call, cell.address, aim.value, ...items)), cell };
      } catch (error) {
        variables.release(cell);
        throw error;
      }
    });
    return this.#roster.add(new Playback(this.#roster, target, parts));
  }
}

function checkProgram(program: Program): Program {
  return program instanceof Program ? program : refuse(`a program is needed, and this is ${values.shown(program)}`);
}
