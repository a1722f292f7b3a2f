// The files that the studio has, and which of them are open. Whatever is not on disk is kept by the browser.

import { Signal } from "../support.js";
import { languageTools } from "../tools/client.js";
import type { Files, Source } from "../tools/protocol.js";
import { conform, keep, kept, keptUnder, onKeptUnder } from "./storage.js";

export const MOST_BYTES = 2_000_000;

export interface Draft {
  text: string;
  /** The version on disk that it was made from, or "". */
  base: string;
}

export function isSourcePath(path: string): boolean {
  return /^([^./\\:\0][^/\\:\0]*\/)*[^./\\:\0][^/\\:\0]*\.(tween|scene)$/.test(path) && path.length < 250;
}

export function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, "");
}

/** A file's bytes as the compiler reads them, with LF for each line end. */
export async function decode(bytes: Uint8Array): Promise<string> {
  if (bytes.length > MOST_BYTES) throw new Error("it is larger than the studio's limit of 2 MB");
  return (await languageTools.call("decode", {}, bytes)).json.replace(/\r\n?/g, "\n");
}

export class Workspace {
  /** With a folder, what it has. */
  readonly disk = new Map<string, Draft>();
  /** Those that differ from the disk, or are not on it. */
  readonly drafts = new Map<string, Draft>();
  /** Text that can only be read: the standard library's, or a model's. */
  readonly views = new Map<string, string>();
  tabs: string[];
  /** "" if no tab is open. */
  current: string;
  isReverting = false;

  /** A file's text has changed, or it has come or gone. */
  readonly edited = new Signal<[path: string]>();
  /** The tabs have, or which is current. */
  readonly rearranged = new Signal();

  constructor() {
    const { tabs, current } = conform({ tabs: [] as string[], current: "" }, kept("tabs"));
    this.tabs = tabs;
    this.current = current;
    for (const path of keptUnder("file:")) this.recall(path);
    onKeptUnder("file:", (path) => {
      this.recall(path);
      this.announce(path);
    });
  }

  get paths(): string[] {
    return [...new Set([...this.disk.keys(), ...this.drafts.keys()])].sort();
  }

  /** A file with all that it may import, as the compiler's tools take them. */
  sourceOf(path: string): Source {
    const files = Object.fromEntries([...this.disk, ...this.drafts].map(([name, it]) => [name, it.text]));
    return { path, files: { ...files, [path]: this.textOf(path) ?? "" } };
  }

  isEditable(path: string): boolean {
    return this.drafts.has(path) || this.disk.has(path);
  }

  textOf(path: string): string | undefined {
    return (this.drafts.get(path) ?? this.disk.get(path))?.text ?? this.views.get(path);
  }

  /** Makes the file if need be. */
  edit(path: string, text: string): void {
    if (text === this.textOf(path) && this.isEditable(path)) return;
    const saved = this.disk.get(path);
    this.setDraft(
      path,
      text === saved?.text ? undefined : { text, base: (this.drafts.get(path) ?? saved)?.base ?? "" },
    );
  }

  /** Undefined goes back to the disk's, if there is one. */
  setDraft(path: string, draft: Draft | undefined): void {
    if (draft) this.drafts.set(path, draft);
    else this.drafts.delete(path);
    keep(`file:${path}`, draft);
    this.announce(path);
  }

  /** Unlike a change from outside, the editor can undo this. */
  revert(path: string): void {
    this.isReverting = true;
    this.setDraft(path, undefined);
    this.isReverting = false;
  }

  announce(path: string): void {
    if (this.textOf(path) === undefined && this.tabs.includes(path)) this.close(path);
    this.edited.fire(path);
  }

  open(path: string): void {
    if (!this.tabs.includes(path)) this.tabs.push(path);
    this.arrange(path);
  }

  close(path: string): void {
    const place = this.tabs.indexOf(path);
    this.tabs = this.tabs.filter((it) => it !== path);
    this.arrange(path === this.current ? (this.tabs.at(Math.max(0, place - 1)) ?? "") : this.current);
  }

  /** Drops the tabs of files that have gone since the last visit. */
  reopen(): void {
    this.tabs = this.tabs.filter((it) => this.textOf(it) !== undefined);
    this.arrange(this.tabs.includes(this.current) ? this.current : (this.tabs.at(0) ?? ""));
  }

  /**
   * Takes in files that may import each other, and overwrites nothing: where a name is taken, one file gets another, and
   * several get a folder. Gives the path that each then has.
   */
  adopt(files: Files): (path: string) => string {
    const all = Object.entries(files);
    const renamed = (path: string, n: number): string => {
      if (n === 1) return path;
      return all.length === 1 ? path.replace(/\.\w+$/, `-${n}$&`) : `${stemOf(all[0][0])}-${n}/${path}`;
    };
    let n = 1;
    while (all.some(([path, text]) => (this.textOf(renamed(path, n)) ?? text) !== text)) ++n;
    for (const [path, text] of all) this.edit(renamed(path, n), text);
    this.tabs = [...new Set([...this.tabs, ...all.map(([path]) => renamed(path, n))])];
    return (path) => renamed(path, n);
  }

  private recall(path: string): void {
    const draft = kept(`file:${path}`);
    if (draft) this.drafts.set(path, conform({ text: "", base: "" }, draft));
    else this.drafts.delete(path);
  }

  private arrange(current: string): void {
    this.current = current;
    keep("tabs", { tabs: this.tabs, current });
    this.rearranged.fire();
  }
}
