// Messages, questions and menus.

import { byId, type Child, fill, h, iconButton } from "./dom.js";
import { messageOf } from "./support.js";

const MOST_NOTICES = 4;

/** An error stays until it is dismissed. Gives a function that does that. */
export function notify(message: string, kind: "note" | "error" = "note"): () => void {
  const all = byId("notices");
  const notice: HTMLElement = h(
    "div",
    { className: `notice ${kind}` },
    h("span", {}, message.slice(0, 600)),
    iconButton("close", "Dismiss", () => notice.remove()),
  );
  const others = [...all.children].filter((it) => it.textContent !== notice.textContent);
  fill(all, ...others.slice(1 - MOST_NOTICES), notice);
  // To the front, even of a dialog.
  all.togglePopover(false);
  all.showPopover();
  if (kind === "note") setTimeout(() => notice.remove(), 7000);
  return () => notice.remove();
}

/** Does something that the user has asked for, and says why if it fails. */
export function attempt(what: string, work: () => unknown): void {
  Promise.resolve()
    .then(work)
    .catch((error: unknown) => notify(`Cannot ${what}: ${messageOf(error)}`, "error"));
}

export function showDialog(title: string, className: string, ...children: Child[]): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close());
  const heading = h("header", {}, h("h2", {}, title), close);
  const dialog = h("dialog", { className, ariaLabel: title }, heading, ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/** Gives the answer, or "" if it is dismissed. The first is the default. */
export function ask(title: string, body: Child[], answers: string[]): Promise<string> {
  const buttons = answers.map((value, i) => h("button", { value, className: i === 0 ? "primary" : "" }, value));
  const form = h("form", { method: "dialog" }, ...body, h("footer", {}, ...buttons));
  const dialog = showDialog(title, "question", form);
  form.querySelector<HTMLElement>("input, button")?.focus();
  form.querySelector("input")?.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

export type MenuItem = { label: string; key?: string; run: () => void } | "line";

export function menuButton(label: string, items: () => MenuItem[]): HTMLElement {
  const menu = h("div", { className: "menu", popover: "auto", role: "menu" });
  const button = h("button", { className: "quiet", ariaHasPopup: "menu", popoverTargetElement: menu }, label);
  const entryOf = (item: MenuItem, place: number): HTMLElement => {
    if (item === "line") return h("hr");
    const onclick = (): void => {
      menu.hidePopover();
      item.run();
    };
    const key = item.key && h("kbd", { ariaHidden: "true" }, item.key);
    return h("button", { role: "menuitem", autofocus: place === 0, onclick }, item.label, key);
  };
  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    const { left, bottom } = button.getBoundingClientRect();
    fill(menu, ...items().map(entryOf)).style.inset = `${bottom + 4}px auto auto ${left}px`;
  });
  menu.onkeydown = (event) => {
    const all = [...menu.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    all.at((all.indexOf(event.target as HTMLButtonElement) + step) % all.length)?.focus();
  };
  return h("span", {}, button, menu);
}
