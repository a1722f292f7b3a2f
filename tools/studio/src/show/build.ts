// Compiles a .tween, or plays a .scene through, in a worker.

import { init, type Program, type Timeline, TweenError } from "tween-vm/runtime";

import { messageOf } from "../support.js";
import { buildTools } from "../tools/client.js";
import type { Checked, Diagnostic, Sheet, Source } from "../tools/protocol.js";
import { FilmShow } from "./film.js";
import type { Cue } from "./troupe.js";

/** The page loads and plays it, and must not be kept long. */
const MOST_BYTECODE = 8_000_000;

/** It has one of `program` and `film`, unless there are errors. */
export interface Build extends Source, Checked {
  program?: Program;
  film?: FilmShow;
}

export let tween = await init();

/** Whether an error has ended the VM's instance, and with it every program. There will then be another. */
export async function recover(error: unknown): Promise<boolean> {
  const isFatal = error instanceof TweenError && error.code === "outOfMemory";
  if (isFatal) tween = await init();
  return isFatal;
}

export async function build(source: Source): Promise<Build> {
  const about = (severity: Diagnostic["severity"], message: string): Diagnostic => {
    return { severity, file: source.path, line: 1, column: 1, length: 0, message, fix: "", replacement: null };
  };
  try {
    if (source.path.endsWith(".scene")) {
      const { json, bytes } = await buildTools.call("record", source);
      const { recording, diagnostics, imports } = json;
      if (recording?.isWhole === false) {
        diagnostics.push(
          about("warning", `the studio shows just the first ${Math.floor(recording.length)} s of this scene`),
        );
      }
      const film = recording ? new FilmShow(recording, new Float32Array(bytes.buffer)) : undefined;
      return { ...source, diagnostics, imports, film };
    }
    const { json, bytes } = await buildTools.call("build", source);
    if (bytes.length > MOST_BYTECODE) throw new Error("its bytecode is larger than the studio's limit of 8 MB");
    return { ...source, ...json, program: bytes.length > 0 ? tween.load(bytes) : undefined };
  } catch (error) {
    await recover(error);
    return { ...source, imports: [], diagnostics: [about("error", `cannot play this file: ${messageOf(error)}`)] };
  }
}

const sheets = new WeakMap<Timeline, { key: string; sheet: Promise<Sheet | undefined> }>();

/** For the cue's arguments. Nothing if the timeline cannot have those. */
export function sheetOf({ path, files }: Source, timeline: Timeline, cue: Cue): Promise<Sheet | undefined> {
  const numbers = Object.entries(cue.args).flatMap(([name, it]) =>
    typeof it === "string" ? [] : [[name, [it].flat()] as const],
  );
  const key = JSON.stringify(numbers);
  let known = sheets.get(timeline);
  if (known?.key !== key) {
    const request = { path, files, timeline: timeline.name, arguments: Object.fromEntries(numbers) };
    known = { key, sheet: buildTools.call("sheet", request).then((it) => it.json ?? undefined) };
    sheets.set(timeline, known);
  }
  return known.sheet;
}
