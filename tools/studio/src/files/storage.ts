// What the browser keeps. Text is written at once, so that it outlives a crash of the tab.

import * as database from "idb-keyval";

import { notify } from "../notices.js";
import { messageOf } from "../support.js";

/** As the server has put it in the page; "" without a folder. Each folder has work of its own. */
export const folderTitle = document.querySelector<HTMLMetaElement>("meta[name=tween-folder]")?.content ?? "";
const PREFIX = `tween-studio:${folderTitle}:`;

const unkept = new Set<string>();
addEventListener("beforeunload", (event) => {
  if (unkept.size > 0) event.preventDefault();
});

function warn(error: unknown): void {
  notify(`This browser cannot keep your work, so save it yourself. ${messageOf(error)}`, "error");
}

/** Undefined removes it. */
export function keep(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unkept.delete(key);
  } catch (error) {
    if (unkept.size === 0) warn(error);
    unkept.add(key);
  }
}

export function kept(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** What follows `start` in each key that has it. */
export function keptUnder(start: string): string[] {
  try {
    return Object.keys(localStorage).flatMap((it) => restOf(it, start) ?? []);
  } catch {
    return [];
  }
}

/** Hears what another tab keeps. */
export function onKeptUnder(start: string, listener: (rest: string) => void): void {
  addEventListener("storage", ({ key }) => {
    const rest = restOf(key ?? "", start);
    if (rest) listener(rest);
  });
}

function restOf(key: string, start: string): string | undefined {
  return key.startsWith(PREFIX + start) ? key.slice((PREFIX + start).length) : undefined;
}

/** The same for the model and the image, which are too large for that. */
export async function keepFile(key: string, file: File | undefined): Promise<void> {
  await database.set(PREFIX + key, file && new File([await file.arrayBuffer()], file.name, file)).catch(warn);
}

export async function keptFile(key: string): Promise<File | undefined> {
  try {
    return await database.get<File>(PREFIX + key);
  } catch {
    return undefined;
  }
}

/** `usual`, with each member that `given` has too, if that is of the same type. */
export function conform<T extends object>(usual: T, given: unknown): T {
  const typeOf = (it: unknown): string => Object.prototype.toString.call(it);
  const members = Object.entries(usual).map(([name, value]: [string, unknown]) => {
    const other = (Object(given) as Record<string, unknown>)[name];
    return [name, typeOf(other) === typeOf(value) ? other : value];
  });
  return Object.fromEntries(members) as T;
}
