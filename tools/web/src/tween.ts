import { refuse } from "./error.js";
import type { Item, Machine } from "./machine.js";
import { Program } from "./program.js";
import { type Ease, number, putEase } from "./values.js";
import { Vm, type VmOptions } from "./vm.js";

/** One instance of the WebAssembly. Programs and Vms work with those of the same instance. */
export class Runtime {
  /** @internal */
  protected readonly machine: Machine;

  /** @internal */
  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** Copies and verifies a `.twb`. Whatever it accepts is safe to play. */
  load(bytes: ArrayBuffer | ArrayBufferView): Program {
    if (bytes instanceof ArrayBuffer) return this.load(new Uint8Array(bytes));
    if (!ArrayBuffer.isView(bytes)) refuse("bytecode must be an ArrayBuffer or a view of one");
    return new Program(this.machine, new Uint8Array(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)));
  }

  createVm(options: VmOptions = {}): Vm {
    return new Vm(this.machine, options);
  }

  /** The value of an ease, for `t` from 0 to 1. */
  ease(ease: Ease, t: number): number {
    const items: Item[] = [];
    putEase(items, ease);
    return this.machine.call("ease", [...items, number("t", t)]).number();
  }

  /** How much of the WebAssembly's memory its programs and Vms take. */
  get bytesInUse(): number {
    return this.machine.call("bytesInUse").number();
  }
}
