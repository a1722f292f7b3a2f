// Shows the workspace's current file. Each file keeps its own cursor and history.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic as Mark, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, EditorState, Transaction, type TransactionSpec } from "@codemirror/state";
import * as cm from "@codemirror/view";

import { MOST_BYTES, type Workspace } from "../files/workspace.js";
import { notify } from "../notices.js";
import { Signal } from "../support.js";
import { languageTools } from "../tools/client.js";
import type { Diagnostic, Range } from "../tools/protocol.js";
import { language, rangeAt } from "./language.js";

const ONE_STEP = isolateHistory.of("full");

/** Replaces only what differs, so that the cursor stays where it can. */
function becoming(state: EditorState, text: string, isUndoable = true): TransactionSpec {
  const old = state.doc.toString();
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) ++head;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) ++tail;
  const changes = { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
  return { changes, annotations: isUndoable ? ONE_STEP : Transaction.addToHistory.of(false), filter: false };
}

export class Editor {
  readonly moved = new Signal();
  private readonly view: cm.EditorView;
  private readonly states = new Map<string, EditorState>();
  private path = "";

  constructor(
    private readonly parent: HTMLElement,
    private readonly workspace: Workspace,
  ) {
    this.view = new cm.EditorView({ parent });
    workspace.rearranged.on(() => this.follow());
    workspace.edited.on(() => this.follow());
  }

  get cursor(): Range {
    return this.view.state.selection.main;
  }

  focus(): void {
    this.view.focus();
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  select({ from, to }: Range): void {
    this.view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true });
  }

  rangeOf(diagnostic: Diagnostic): Range {
    return rangeAt(this.view.state.doc, diagnostic);
  }

  replace({ from, to }: Range, insert: string): void {
    this.view.dispatch({ changes: { from, to, insert }, annotations: ONE_STEP });
  }

  /** Each call of the result changes the text as it is now, in place of the call before. All is one step of undo. */
  beginGesture(): (changes: ChangeSpec) => void {
    const { view } = this;
    let last = view.state.doc;
    let hasChanged = false;
    return (changes) => {
      if (view.state.doc !== last) return;
      if (hasChanged) undo(view);
      const transaction = view.state.update({ changes, annotations: ONE_STEP });
      hasChanged = !transaction.newDoc.eq(view.state.doc);
      if (hasChanged) view.dispatch(transaction);
      last = view.state.doc;
    };
  }

  /** They must be those of the current file's text. */
  mark(diagnostics: readonly Diagnostic[]): void {
    const marks = diagnostics.map((it): Mark => {
      const { severity, replacement } = it;
      const apply = (_: unknown, from: number, to: number): void => this.replace({ from, to }, replacement ?? "");
      const message = it.fix ? `${it.message}\n${it.fix}` : it.message;
      return { ...this.rangeOf(it), severity, message, actions: replacement === null ? [] : [{ name: "Fix", apply }] };
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  async format(): Promise<void> {
    const { path, view } = this;
    const { doc, readOnly } = view.state;
    if (readOnly || !path.endsWith(".tween")) throw new Error("that is for .tween files of your own");
    const { json } = await languageTools.call("format", { path, files: { [path]: doc.toString() } });
    if (json === null) throw new Error("it has syntax errors");
    if (view.state.doc === doc) view.dispatch(becoming(view.state, json));
  }

  private follow(): void {
    const { view, workspace } = this;
    const path = workspace.current;
    const text = workspace.textOf(path) ?? "";
    const isOther = path !== this.path;
    if (isOther) {
      this.states.set(this.path, view.state);
      this.path = path;
      const known = this.states.get(path);
      view.setState(known?.readOnly === !workspace.isEditable(path) ? known : this.newState(path, text));
    }
    this.parent.hidden = path === "";
    if (view.state.doc.toString() !== text) view.dispatch(becoming(view.state, text, workspace.isReverting));
    if (isOther) this.moved.fire();
  }

  private newState(path: string, doc: string): EditorState {
    const { workspace } = this;
    const isEditable = workspace.isEditable(path);
    const keys = [...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap];
    const extensions = [
      [cm.lineNumbers(), cm.highlightSpecialChars(), cm.drawSelection(), cm.EditorView.lineWrapping],
      [history(), bracketMatching(), closeBrackets(), cm.tooltips({ parent: document.body })],
      cm.keymap.of([{ key: "Tab", run: acceptCompletion }, ...keys.filter((it) => it.key !== "Mod-Enter")]),
      cm.EditorView.contentAttributes.of({ "aria-label": `Source of ${path}` }),
      // The page opens what is dropped, rather than paste it.
      cm.EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      language(path, () => workspace.sourceOf(path)),
      EditorState.readOnly.of(!isEditable),
      EditorState.transactionFilter.of((it) => {
        if (!it.docChanged || it.newDoc.length <= MOST_BYTES) return it;
        notify("That would make the file larger than the studio's limit of 2 MB.", "error");
        return [];
      }),
      cm.EditorView.updateListener.of((it) => {
        if (it.docChanged && isEditable) workspace.edit(path, it.state.doc.toString());
        if (it.selectionSet || it.docChanged) this.moved.fire();
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}
