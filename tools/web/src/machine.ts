// One instance of a WebAssembly module, and the calls into it. ../native/wire.hpp describes requests and replies.

import { TweenError, VM_CODES } from "./error.js";

export type Item = number | boolean | string | Uint8Array;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
}

export type Extern = (...values: never[]) => unknown;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads a reply in order. It lasts until the next call. */
export class Reply {
  constructor(
    private readonly machine: Machine,
    private next: number,
  ) {}

  number(): number {
    return this.machine.doubles[this.next++];
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  text(): string {
    return decoder.decode(this.view());
  }

  bytes(): Uint8Array<ArrayBuffer> {
    return this.view().slice();
  }

  list<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let left = this.number(); left > 0; --left) items.push(read());
    return items;
  }

  private view(): Uint8Array {
    const size = this.number();
    const bytes = new Uint8Array(this.machine.doubles.buffer, this.next * 8, size);
    this.next += Math.ceil(size / 8);
    return bytes;
  }
}

export class Machine {
  /** During a call: its Vm's, by their numbers. */
  private externs?: readonly Extern[];
  private exports!: Exports & Record<string, (size: number) => number>;
  private view = new Float64Array(0);
  private isBusy = false;
  private broken?: TweenError;
  private readonly registry = new FinalizationRegistry<() => void>((destroy) => {
    if (!this.broken) destroy();
  });

  /** `packed` is the module, gzipped and in base64. As text it needs nothing of a bundler or a server. */
  static async load(packed: string): Promise<Machine> {
    const text = atob(packed);
    const gzipped = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
    const machine = new Machine();
    const { instance } = await WebAssembly.instantiate(await new Response(stream).arrayBuffer(), machine.imports());
    machine.exports = instance.exports as unknown as Machine["exports"];
    machine.exports._initialize();
    return machine;
  }

  /** All of the memory. A view is empty once that has grown. */
  get doubles(): Float64Array<ArrayBuffer> {
    if (this.view.length === 0) this.view = new Float64Array(this.exports.memory.buffer);
    return this.view;
  }

  floats(address: number, count: number): Float32Array<ArrayBuffer> {
    return new Float32Array(this.doubles.buffer, address, count);
  }

  /** Throws what the call refuses. */
  call(name: string, items: readonly Item[] = [], externs?: readonly Extern[]): Reply {
    const reply = this.ask(name, items, externs);
    if (!reply) throw new TweenError("staleHandle", "the playback is gone");
    return reply;
  }

  /** The same, but gives nothing if the call is about a playback that is gone. */
  ask(name: string, items: readonly Item[], externs?: readonly Extern[]): Reply | undefined {
    if (this.broken) throw this.broken;
    if (this.isBusy) throw new TweenError("notAllowed", "an extern ease or interpolator cannot call tween");
    this.externs = externs;
    const reply = new Reply(this, this.enter(name, items) / 8);
    const status = reply.number();
    if (status === 0) return reply;
    if (VM_CODES[status - 1] === "staleHandle") return undefined;
    // The VM's advice is for C++.
    throw new TweenError(
      VM_CODES[status - 1],
      reply.text().replace(/vm\.bind\((".*?"), items.*/, "vm.bindArray($1, fields, count)"),
    );
  }

  /** Calls `destroy` once `owner` has been collected, or when the function that this gives is called. */
  own(owner: object, destroy: () => void): () => void {
    this.registry.register(owner, destroy, owner);
    return () => {
      if (this.registry.unregister(owner) && !this.broken) destroy();
    };
  }

  private enter(name: string, items: readonly Item[]): number {
    let size = items.length;
    for (const item of items) {
      if (typeof item === "string") size += Math.ceil((3 * item.length) / 8);
      else if (item instanceof Uint8Array) size += Math.ceil(item.length / 8);
    }
    this.isBusy = true;
    try {
      this.send(items, this.invoke("inbox", size) / 8);
      return this.invoke(name);
    } catch (cause) {
      if (cause instanceof TypeError) throw cause; // An item that is no number, such as a BigInt.
      throw (this.broken = new TweenError("outOfMemory", "tween has run out of memory; call init again", { cause }));
    } finally {
      this.isBusy = false;
      this.externs = undefined;
    }
  }

  /** One place for all calls, so that V8 inlines none: where it does, that of Node 20 makes code that crashes. */
  private invoke(name: string, size = 0): number {
    return this.exports[name](size);
  }

  private send(items: readonly Item[], next: number): void {
    const doubles = this.doubles;
    for (const item of items) {
      if (item === "") {
        doubles[next++] = 0;
      } else if (typeof item === "string" || item instanceof Uint8Array) {
        const room = new Uint8Array(doubles.buffer, 8 * next + 8);
        let size = item.length;
        if (typeof item === "string") size = encoder.encodeInto(item, room.subarray(0, 3 * size)).written;
        else room.set(item);
        doubles[next] = size;
        next += 1 + Math.ceil(size / 8);
      } else {
        doubles[next++] = item as number;
      }
    }
  }

  private imports(): WebAssembly.Imports {
    // There are no files, clocks or environment: the C library's calls for those all fail.
    const NOT_SUPPORTED = 52;
    const absent = new Proxy(
      {},
      { get: (_, name) => () => (name === "environ_sizes_get" || name === "environ_get" ? 0 : NOT_SUPPORTED) },
    );
    const callBack = (id: number, ...values: unknown[]): unknown => this.externs?.[id](...(values as never[]));
    return {
      env: absent,
      wasi_snapshot_preview1: absent,
      tween: {
        ease: (id: number, t: number) => Number(callBack(id, t) ?? t),
        interpolate: (id: number, from: number, to: number, weight: number, out: number, count: number) =>
          callBack(id, this.floats(from, count), this.floats(to, count), weight, this.floats(out, count)),
      },
    };
  }
}
