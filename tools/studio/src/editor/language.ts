// CodeMirror's side of the compiler's editor tools.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { indentOnInput, indentService } from "@codemirror/language";
import { EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, ViewPlugin } from "@codemirror/view";

import { h } from "../dom.js";
import { latest } from "../support.js";
import { languageTools } from "../tools/client.js";
import type { Position, Range, Source, Word } from "../tools/protocol.js";

function positionAt(doc: Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return { line: line.number, column: Array.from(line.text.slice(0, offset - line.from)).length + 1 };
}

export function rangeAt(doc: Text, { line, column, length }: Position & { length: number }): Range {
  if (line > doc.lines) return { from: doc.length, to: doc.length };
  const { from, text } = doc.line(line);
  const points = Array.from(text.slice(0, 2 * (column + length)));
  const offsetOf = (count: number): number => from + points.slice(0, count).join("").length;
  return { from: offsetOf(column - 1), to: offsetOf(column - 1 + length) };
}

const restyle = StateEffect.define<DecorationSet>();
/** Old styles move with the text until new ones come. */
const styles = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((it) => it.is(restyle))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function highlighting(path: string): Extension {
  const MOST_UNITS = 50_000;
  return ViewPlugin.define((view) => {
    const refresh = latest(async () => {
      const { doc } = view.state;
      const { from, to } = view.viewport;
      const request = { path, files: { [path]: doc.toString() }, from, to: Math.min(to, from + MOST_UNITS) };
      // Text that cannot be read stays plain, and the build says why.
      const { json } = await languageTools.call("highlight", request).catch(() => ({ json: [] }));
      if (view.state.doc !== doc) return;
      const marks = json.map((it) => Decoration.mark({ class: `word-${it.style}` }).range(it.from, it.to));
      view.dispatch({ effects: restyle.of(Decoration.set(marks)) });
    });
    refresh();
    return {
      update(it) {
        if (it.docChanged || it.viewportChanged) refresh();
      },
    };
  });
}

function describe({ signature, description }: Word): HTMLElement {
  return h("div", { className: "about" }, h("code", {}, signature), description && h("p", {}, description));
}

function completing(sourceOf: () => Source): Extension {
  const complete = async ({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> => {
    const before = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 200), pos);
    const typed = /(?<=import\s*")[^"]*$|[\p{L}\p{N}_]*$/u.exec(before)?.[0] ?? "";
    if (!explicit && (/^\d/.test(typed) || (typed === "" && !/(\p{L}\.|")$/u.test(before)))) return null;
    const { json } = await languageTools.call("complete", { ...sourceOf(), ...positionAt(state.doc, pos) });
    const options = json.map((it) => ({ label: it.name, detail: it.kind, info: () => describe(it) }));
    return { from: pos - typed.length, options, validFor: /^[\p{L}\p{N}_/]+$/u };
  };
  return autocompletion({ override: [complete], icons: false });
}

function hovering(sourceOf: () => Source): Extension {
  return hoverTooltip(async ({ state }, offset) => {
    const word = state.wordAt(offset);
    if (!word) return null;
    const { json } = await languageTools.call("lookUp", { ...sourceOf(), ...positionAt(state.doc, word.from) });
    return json && { pos: word.from, end: word.to, above: true, create: () => ({ dom: describe(json) }) };
  });
}

const indenting = indentService.of((context, offset) => {
  const { doc } = context.state;
  const { from } = doc.lineAt(offset);
  const breaksHere = context.simulatedBreak === offset;
  const before = breaksHere ? doc.sliceString(from, offset) : from > 0 ? doc.lineAt(from - 1).text : "";
  const opens = /[{(]\s*(\/\/.*)?$/.test(before);
  const closes = /^\s*[})]/.test(context.textAfterPos(offset));
  return Math.max(0, context.countColumn(before, before.search(/\S|$/)) + context.unit * (+opens - +closes));
});

export function language(path: string, sourceOf: () => Source): Extension {
  return [
    styles,
    highlighting(path),
    path.endsWith(".scene") ? [] : [completing(sourceOf), hovering(sourceOf)],
    indenting,
    indentOnInput(),
    EditorState.languageData.of(() => [
      { commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/, closeBrackets: { brackets: ["(", "{", '"'] } },
    ]),
  ];
}
