// Keys that work all over the page.

import { h } from "./dom.js";
import { showDialog } from "./notices.js";

export interface Shortcut {
  /** As KeyboardEvent.key, in lower case, after "ctrl+" (or ⌘), "shift+" or "alt+" if it needs those. */
  keys: string[];
  shown: string;
  about: string;
  run: (key: string) => void;
}

/** What the editor and the sheet do by themselves. */
const OTHERS = [
  ["Ctrl+Space", "Complete"],
  ["Ctrl+F", "Find and replace"],
  ["Ctrl+Shift+M, F8", "List the problems, go to the next"],
  ["↑ ↓ on a bar", "The statement before or after"],
  ["← → on a bar", "Move it; with Shift, its end"],
  ["Shift+arrows on the stage", "Move the pointer"],
];

function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const isModified = (ctrlKey || metaKey) !== altKey;
  // With Alt, a Mac makes another character of a letter.
  const letter = isModified && altKey && code.startsWith("Key") ? code.slice(3) : key;
  const modifiers = isModified ? `${altKey ? "alt" : "ctrl"}+${shiftKey ? "shift+" : ""}` : "";
  return modifiers + letter.toLowerCase();
}

/** Whether the element has a use of its own for a plain key. */
function takes(element: Element, key: string): boolean {
  if (element.matches("#sheet input")) return false;
  if (element.matches("input[type=range]")) return /^(arrow|home|end)/.test(key);
  if (element.matches("button, input:is([type=checkbox], [type=color])")) return key === " ";
  return key !== "escape" && element.matches("input, select, [contenteditable], .cm-editor *");
}

export function listen(shortcuts: readonly Shortcut[]): void {
  addEventListener("keydown", (event) => {
    const key = nameOf(event);
    const shortcut = shortcuts.find((it) => it.keys.includes(key));
    if (!shortcut || event.defaultPrevented || document.querySelector("dialog[open], .menu:popover-open")) return;
    const target = event.target as Element;
    const isOwn = /^(ctrl|alt)\+/.test(key) ? /\+[zy]$/.test(key) && takes(target, "z") : takes(target, key);
    if (isOwn) return;
    event.preventDefault();
    shortcut.run(key);
  });
}

export function showKeys(shortcuts: readonly Shortcut[]): void {
  const rows = [...shortcuts.map((it) => [it.shown, it.about]), ...OTHERS];
  const list = h(
    "dl",
    {},
    ...rows.map(([keys, about]) => h("div", {}, h("dt", {}, h("kbd", {}, keys)), h("dd", {}, about))),
  );
  showDialog(
    "Keys",
    "keys",
    list,
    h("p", {}, "While you are typing, only those with Ctrl or Alt work. On a Mac, ⌘ is Ctrl."),
  );
}
