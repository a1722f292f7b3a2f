import { refuse } from "./error.js";
import type { Extern, Item, Machine, Reply } from "./machine.js";

/** What a Vm has in the WebAssembly's memory. It refers to nothing else, so that it can be freed after the Vm is gone. */
function destroyer(machine: Machine, vm: number, blocks: ReadonlySet<number>): () => void {
  return () => {
    machine.call("destroyVm", [vm]);
    for (const block of blocks) machine.call("free", [block]);
  };
}

/** The C++ side of a Vm. It lasts while anything that could call it can be reached. */
export class Core {
  private readonly blocks = new Set<number>();
  private readonly externs: Extern[] = [];
  private readonly release: () => void;
  private thrown?: { error: unknown };

  constructor(
    readonly machine: Machine,
    private address: number,
  ) {
    this.release = machine.own(this, destroyer(machine, address, this.blocks));
  }

  get isDestroyed(): boolean {
    return this.address === 0;
  }

  /** The beginning of a request. */
  begin(): Item[] {
    return [this.address || refuse("this Vm has been disposed of")];
  }

  call(name: string, ...items: Item[]): Reply {
    return this.send(name, this.begin().concat(items));
  }

  send(name: string, request: readonly Item[]): Reply {
    return this.machine.call(name, request, this.externs);
  }

  /** As Machine.ask. */
  ask(name: string, items: readonly Item[]): Reply | undefined {
    return this.isDestroyed ? undefined : this.machine.ask(name, this.begin().concat(items), this.externs);
  }

  /** Makes a call that gives the VM a function of the user's. */
  supply(call: string, name: string, extern: Extern): void {
    if (typeof extern !== "function") refuse(`'${name}' must be a function`);
    const guarded: Extern = (...values) => {
      let result: unknown;
      this.guard(() => (result = extern(...values)));
      return result;
    };
    this.call(call, name, this.externs.push(guarded) - 1);
  }

  /** Keeps the first error of a user's function, so that it does not cut the VM's work short. False if it threw. */
  guard(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      this.thrown ??= { error };
      return false;
    }
  }

  /** Takes what `guard` has kept. */
  takeThrown(): { error: unknown } | undefined {
    const thrown = this.thrown;
    this.thrown = undefined;
    return thrown;
  }

  /** Zeros, which last until `free` or `destroy`. */
  allocate(bytes: number): number {
    this.begin();
    const block = this.machine.call("allocate", [Math.min(bytes, 2 ** 31)]).number();
    this.blocks.add(block);
    return block;
  }

  free(block: number): void {
    if (this.blocks.delete(block)) this.machine.call("free", [block]);
  }

  destroy(): void {
    this.address = 0;
    this.release();
    this.blocks.clear();
  }
}
