import { refuse, TweenError } from "./error.js";
import type { Machine, Reply } from "./machine.js";

/** In the order of the C++ `Type`. @internal */
export const TYPES = ["float", "vec2", "vec3", "vec4", "color", "quat", "time", "ease", "entity"] as const;

export interface Field {
  readonly component: string;
  readonly field: string;
  /** "Transform.x". For an extern property of one number, just the property's name. */
  readonly name: string;
  readonly defaultValue: number;
  readonly isExtern: boolean;
  /** In a timeline's list: the entity parameter, or "" for the target that it is played on. */
  readonly entity: string;
}

export interface Parameter {
  readonly name: string;
  readonly type: "float" | "vec2" | "vec3" | "vec4" | "color" | "quat" | "time" | "ease" | "entity";
  /** A time that a play can give only its default. */
  readonly isFixed: boolean;
  /** The numbers of its default, of which an ease has none. Undefined if a play must give it. */
  readonly defaultValue?: readonly number[];
}

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly file: string;
  /** Lines and columns count from 1; columns and lengths count code points. */
  readonly line: number;
  readonly column: number;
  readonly length: number;
  readonly message: string;
  /** What to do, or "" if that is not known. */
  readonly fix: string;
  /** As tweenc prints it. */
  readonly rendered: string;
}

function readField(reply: Reply): Field {
  return {
    component: reply.text(),
    field: reply.text(),
    name: reply.text(),
    defaultValue: reply.number(),
    isExtern: reply.flag(),
    entity: reply.text(),
  };
}

function readParameter(reply: Reply): Parameter {
  const parameter = { name: reply.text(), type: TYPES[reply.number()], isFixed: reply.flag() };
  const hasDefault = reply.flag();
  const defaultValue = reply.list(() => reply.number());
  return hasDefault ? { ...parameter, defaultValue } : parameter;
}

/** Times are in seconds, for the defaults of its parameters. */
export class Timeline {
  readonly name: string;
  /** Over all cycles; Infinity if it is endless. */
  readonly length: number;
  readonly cycleLength: number;
  readonly pingPong: boolean;
  /** "" if it has none. */
  readonly channel: string;
  readonly parameters: readonly Parameter[];
  /** The names of those that it can fire. */
  readonly events: readonly string[];
  readonly labels: readonly { readonly name: string; readonly time: number }[];
  #fields?: readonly Field[];

  /** @internal */
  readonly index: number;
  readonly program: Program;

  /** @internal */
  constructor(program: Program, index: number, reply: Reply) {
    this.program = program;
    this.index = index;
    this.name = reply.text();
    this.length = reply.number();
    this.cycleLength = reply.number();
    this.pingPong = reply.flag();
    this.channel = reply.text();
    this.parameters = reply.list(() => readParameter(reply));
    this.events = reply.list(() => reply.text());
    this.labels = reply.list(() => ({ name: reply.text(), time: reply.number() }));
  }

  /** Those that it drives. */
  get fields(): readonly Field[] {
    if (this.#fields) return this.#fields;
    const { machine } = this.program;
    const reply = machine.call("timelineFields", [this.program.addressIn(machine), this.index]);
    return (this.#fields = reply.list(() => readField(reply)));
  }
}

/** Verified bytecode. Its memory goes when it has been collected, or disposed of, and nothing plays it. */
export class Program {
  /** Those of imported files first, and then the file's own. */
  readonly timelines: readonly Timeline[];
  /** All that the source declares. */
  readonly fields: readonly Field[];
  readonly externEases: readonly string[];
  /** The `.twb`. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly warnings: readonly Diagnostic[];

  /** @internal */
  readonly machine: Machine;
  readonly #destroy: () => void;
  #address: number;

  /** @internal */
  constructor(machine: Machine, bytes: Uint8Array<ArrayBuffer>, warnings: readonly Diagnostic[] = []) {
    const reply = machine.call("loadProgram", [bytes]);
    let index = 0;
    this.machine = machine;
    this.bytes = bytes;
    this.warnings = warnings;
    this.#address = reply.number();
    this.timelines = reply.list(() => new Timeline(this, index++, reply));
    this.fields = reply.list(() => readField(reply));
    this.externEases = reply.list(() => reply.text());
    this.#destroy = machine.own(this, destroyer(machine, this.#address));
  }

  timeline(name: string): Timeline {
    const found = this.timelines.find((it) => it.name === name);
    if (!found) throw new TweenError("notFound", `there is no timeline called '${name}'`);
    return found;
  }

  /** Lets go of it now. Its playbacks go on, but it cannot be played again. */
  dispose(): void {
    this.#address = 0;
    this.#destroy();
  }

  /** @internal */
  addressIn(machine: Machine): number {
    if (machine !== this.machine) refuse("this program comes from another init; load its bytes with this one");
    return this.#address || refuse("this program has been disposed of");
  }
}

// Apart from the constructor, whose closures would keep the program alive.
function destroyer(machine: Machine, address: number): () => void {
  return () => machine.call("destroyProgram", [address]);
}
