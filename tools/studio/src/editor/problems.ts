import { fill, h } from "../dom.js";
import type { Workspace } from "../files/workspace.js";
import type { Production } from "../production.js";
import type { Diagnostic } from "../tools/protocol.js";
import type { Editor } from "./editor.js";

/** Keeps the list of diagnostics up to date, and their marks in the editor. */
export function showProblems(list: HTMLElement, workspace: Workspace, production: Production, editor: Editor): void {
  const isCurrent = (path: string): boolean => production.checked?.files[path] === workspace.textOf(path);

  const rowOf = (it: Diagnostic, place: number): HTMLElement => {
    const goTo = (replacement: string | null): void => {
      if (workspace.textOf(it.file) === undefined || !isCurrent(it.file)) return;
      workspace.open(it.file);
      editor.select(editor.rangeOf(it));
      if (replacement !== null) editor.replace(editor.rangeOf(it), replacement);
      editor.focus();
    };
    const where = `${it.file}:${it.line}:${it.column}`;
    const words = [
      h("b", {}, it.severity),
      " ",
      it.message,
      it.fix && h("em", {}, ` ${it.fix}`),
      h("small", {}, where),
    ];
    return h(
      "li",
      { className: it.severity },
      h("button", { id: `problem-${place}`, className: "quiet", onclick: () => goTo(null) }, ...words),
      it.replacement !== null && h("button", { onclick: () => goTo(it.replacement) }, "Fix"),
    );
  };

  const draw = (): void => {
    const { checked, good } = production;
    const all = checked?.diagnostics ?? [];
    if (isCurrent(workspace.current)) editor.mark(all.filter((it) => it.file === workspace.current));
    const isBehind = checked && good && checked !== good;
    const summary = isBehind
      ? "The last version without errors is playing."
      : all.length === 0 && checked && "No problems";
    fill(
      list,
      workspace.current === "" &&
        h("p", { className: "empty" }, "No file is open. Pick one under Files, or start a new one."),
      summary && h("p", { className: isBehind ? "summary behind" : "summary" }, summary),
      all.length > 0 && h("ul", {}, ...all.map(rowOf)),
    );
  };
  production.built.on(draw);
  workspace.rearranged.on(draw);
}
