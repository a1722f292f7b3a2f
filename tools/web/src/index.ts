// `tween-vm`: the compiler and the VM.

import { TweenError } from "./error.js";
import { Machine } from "./machine.js";
import { type Diagnostic, Program } from "./program.js";
import { Runtime } from "./tween.js";
import { checkOptions, number, text } from "./values.js";
import packed from "./wasm/full.js";

export * from "./api.js";

/** Text, or a file's bytes as it was saved. */
export type Source = string | Uint8Array;

export interface CompileOptions {
  /** Names the source in diagnostics, and imports are found relative to it. */
  path?: string;
  /** What it may import, by path. The standard library is built in. */
  files?: Readonly<Record<string, Source>>;
  /** Above 0, keys of clips are dropped and rounded, so long as no field is ever further than this from its value. */
  tolerance?: number;
}

export class CompileError extends TweenError {
  override name = "CompileError";

  /** Errors and warnings, file by file in source order. */
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(
      "compile",
      diagnostics
        .map((it) => it.rendered)
        .join("")
        .trimEnd(),
    );
  }
}

function checkSource(source: Source): Source {
  return source instanceof Uint8Array ? source : text("source", source);
}

class Tween extends Runtime {
  /** Throws a CompileError if the source has errors. */
  compile(source: Source, options: CompileOptions = {}): Program {
    checkOptions("compile", options, new Set(["path", "files", "tolerance"]));
    const files = Object.entries(options.files ?? {});
    const reply = this.machine.call("compile", [
      checkSource(source),
      text("path", options.path ?? "<source>"),
      number("tolerance", options.tolerance ?? 0),
      files.length,
      ...files.flatMap(([path, file]) => [path, checkSource(file)]),
    ]);
    const bytes = reply.bytes();
    const diagnostics = reply.list<Diagnostic>(() => ({
      severity: reply.flag() ? "error" : "warning",
      file: reply.text(),
      line: reply.number(),
      column: reply.number(),
      length: reply.number(),
      message: reply.text(),
      fix: reply.text(),
      rendered: reply.text(),
    }));
    if (bytes.length === 0) throw new CompileError(diagnostics);
    return new Program(this.machine, bytes, diagnostics);
  }
}

export type { Tween };

export async function init(): Promise<Tween> {
  return new Tween(await Machine.load(packed));
}
