// One Vm that carries out a Plan: the host that a game would be.

import type { Crowd, PlayOptions, Program, Runtime, Vm } from "tween-vm/runtime";

import { type Actor, type Point, type ShowEvent, toneOf } from "./show.js";

/** One play. */
export interface Cue {
  readonly timeline: string;
  /** It may be before 0. */
  readonly at: number;
  readonly args: Readonly<Record<string, string | readonly number[] | number>>;
  /** The actor for each entity parameter, by its name. */
  readonly cast: Readonly<Record<string, string>>;
  readonly options: PlayOptions;
  /** The actor that it is played on; by default the whole crowd. */
  readonly on?: string;
  /** Where in the timeline it begins. */
  readonly phase?: number;
}

export interface Plan {
  readonly program: Program;
  /** In order of time. */
  readonly cues: readonly Cue[];
  /** The crowd comes first. */
  readonly actors: readonly Actor[];
  readonly crowd: number;
  /** From the first of the crowd's beginning to the last's. */
  readonly spread: number;
  readonly seed: number;
  readonly isTinted: boolean;
  /** Even if all that it plays has ended. */
  readonly isEndless?: boolean;
  /** What each actor's translateXY is at first, if not 0. */
  readonly places?: readonly Point[];
}

/** As the stage draws Transform3D. */
export const PIXELS_PER_UNIT = 40;
const MOST_EVENTS = 200;

export class Troupe {
  private readonly vm: Vm;
  private readonly columns = new Map<string, { crowd: Crowd; offset: number }>();
  /** Each entity, by its actor's name. */
  private readonly named = new Map<string, number>();
  private readonly members: number[];
  private events: ShowEvent[] = [];
  private next = 0;
  private readonly origin: number;
  time: number;

  /** Its entities are the actors at `places`, in order. It binds the components that `fields` are in. */
  constructor(
    tween: Runtime,
    private plan: Plan,
    private readonly places: readonly number[],
    private readonly fields: readonly string[],
  ) {
    const { program, actors, crowd } = plan;
    this.vm = tween.createVm({ seed: plan.seed, maxEventsPerTick: MOST_EVENTS });
    this.time = this.origin = plan.cues[0].at;
    this.members = places.filter((it) => it < crowd);
    this.vm.onEvent(({ name, time }) => this.events.push({ name, time: this.origin + time }));
    this.bind(program);
    places.forEach((place, entity) => {
      if (place >= crowd) this.named.set(actors[place].name, entity);
      if (plan.places) this.set(entity, "Transform", "xy", plan.places[place]);
      if (plan.isTinted) this.set(entity, "Color", "rgb", toneOf(place < crowd ? place / Math.max(crowd - 1, 1) : 1));
    });
  }

  /** When all that is playing will have ended. */
  get end(): number {
    return this.vm.playbacks().reduce((end, it) => Math.max(end, this.origin + (it.info?.endsAt ?? 0)), this.time);
  }

  /** Never backwards. Gives the events on the way. */
  advanceTo(time: number): ShowEvent[] {
    this.events = [];
    const tickTo = (goal: number): void => this.vm.tick(Math.max(0, (this.time = goal) - this.origin - this.vm.now));
    for (const { cues } = this.plan; this.next < cues.length && cues[this.next].at <= time; ++this.next) {
      tickTo(cues[this.next].at);
      this.play(cues[this.next]);
    }
    tickTo(time);
    return this.events;
  }

  /** Goes on with another plan, which has had the same cues so far. False, and of no more use, if it cannot. */
  follow(plan: Plan): boolean {
    const old = this.plan.program;
    this.plan = plan;
    return plan.program === old || this.vm.reload(old, plan.program).length === 0;
  }

  movePointer([x, y]: Point): void {
    const entity = this.places.findLastIndex((it) => this.plan.actors[it].isPointer);
    if (entity < 0) return;
    this.set(entity, "Transform", "xy", [x, y]);
    this.set(entity, "Transform3D", "xy", [x / PIXELS_PER_UNIT, -y / PIXELS_PER_UNIT]);
  }

  /** Entity by entity, field by field. */
  read(into: Float32Array): void {
    const { fields, places } = this;
    fields.forEach((field, column) => {
      const { crowd, offset = 0 } = this.columns.get(field) ?? {};
      if (!crowd) return;
      const { values } = crowd;
      for (let i = 0; i < places.length; ++i)
        into[i * fields.length + column] = values[i * crowd.fields.length + offset];
    });
  }

  dispose(): void {
    this.vm.dispose();
  }

  private bind(program: Program): void {
    const { vm } = this;
    const wanted = new Set(this.fields);
    for (const component of new Set(program.fields.filter((it) => wanted.has(it.name)).map((it) => it.component))) {
      const fields = [
        ...new Map(program.fields.filter((it) => it.component === component).map((it) => [it.field, it])).values(),
      ];
      const crowd = vm.bindArray(
        component,
        fields.map((it) => it.field),
        this.places.length,
      );
      const { values } = crowd;
      for (let i = 0; i < values.length; ++i) values[i] = fields[i % fields.length].defaultValue;
      fields.forEach(({ name }, offset) => this.columns.set(name, { crowd, offset }));
      // What only a game can supply has a stand-in, as in `tweenc simulate`.
      if (!fields[0].isExtern) continue;
      vm.registerInterpolator(component, (from, to, weight, out) =>
        out.set(from.map((it, i) => it + (to[i] - it) * weight)),
      );
    }
    for (const name of program.externEases) vm.registerEase(name, (t) => t);
  }

  private set(entity: number, component: string, letters: string, numbers: readonly number[]): void {
    numbers.forEach((value, i) => {
      const it = this.columns.get(`${component}.${letters[i]}`);
      if (it) it.crowd.values[entity * it.crowd.fields.length + it.offset] = value;
    });
  }

  private play({ timeline: name, args, cast, options: given, on, phase }: Cue): void {
    const { vm, members } = this;
    const { program, crowd: count, spread, seed } = this.plan;
    const timeline = program.timeline(name);
    const entities = Object.entries(cast).map(([parameter, actor]) => [parameter, this.named.get(actor)] as const);
    const options = { seed: seed + this.next, ...given, args: { ...args, ...Object.fromEntries(entities) } };
    const stagger = spread / Math.max(count - 1, 1);
    if (on !== undefined) {
      const playback = vm.play(timeline, this.named.get(on) ?? 0, options);
      if (phase) playback.seek(phase);
    } else if (members.length === count) {
      vm.playMany(timeline, members, { ...options, stagger });
    } else {
      members.forEach((index, entity) =>
        vm.play(timeline, entity, { ...options, index, count, delay: index * stagger }),
      );
    }
  }
}
