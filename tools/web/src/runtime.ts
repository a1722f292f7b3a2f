// `tween-vm/runtime`: all but the compiler.

import { Machine } from "./machine.js";
import { Runtime } from "./tween.js";
import packed from "./wasm/runtime.js";

export * from "./api.js";

export async function init(): Promise<Runtime> {
  return new Runtime(await Machine.load(packed));
}
