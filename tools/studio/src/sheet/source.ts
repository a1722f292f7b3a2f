// Joins the sheet to the editor.

import type { Editor } from "../editor/editor.js";
import type { Workspace } from "../files/workspace.js";
import { notify } from "../notices.js";
import { messageOf } from "../support.js";
import type { Bar, Range, Segment, Sheet } from "../tools/protocol.js";
import type { Change } from "./rewrite.js";

export class SheetSource {
  constructor(
    private readonly workspace: Workspace,
    private readonly editor: Editor,
  ) {}

  isOpen({ file }: Sheet): boolean {
    return this.workspace.current === file;
  }

  /** Whether the editor shows the very text that the sheet was made from. */
  isShown(sheet: Sheet): boolean {
    return this.isOpen(sheet) && this.workspace.textOf(sheet.file) === sheet.text;
  }

  /** The statement that the cursor is in, and the key. */
  atCursor(sheet: Sheet): { bar: Bar; segment?: Segment } | undefined {
    const { from } = this.editor.cursor;
    const bar = sheet.bars.findLast(({ text }) => text && text.from <= from && from <= text.to);
    return (
      bar && { bar, segment: bar.segments.findLast(({ time }) => time && time.from <= from) ?? bar.segments.at(0) }
    );
  }

  select(sheet: Sheet, range: Range | null): void {
    if (!range) return;
    const { workspace } = this;
    if (!workspace.isEditable(sheet.file) && workspace.textOf(sheet.file) === undefined)
      workspace.views.set(sheet.file, sheet.text);
    if (workspace.current !== sheet.file) workspace.open(sheet.file);
    if (this.isShown(sheet)) this.editor.select(range);
  }

  /**
   * Gives a function for each move of a drag, which makes one step of undo in all. `prepare` is called at the first; if
   * it throws, or the text cannot be changed, the user is told why.
   */
  gesture<Given extends unknown[]>(
    sheet: Sheet,
    prepare: () => (...given: Given) => Change[],
  ): (...given: Given) => void {
    let move: ((...given: Given) => void) | undefined;
    return (...given) => {
      try {
        if (!move) {
          const rewrite = prepare();
          if (!this.workspace.isEditable(sheet.file))
            throw new Error(`${sheet.file} can only be read. The gallery has copies of the standard library.`);
          if (!this.isShown(sheet))
            throw new Error("The sheet shows the last version that played. Fix the source first.");
          const apply = this.editor.beginGesture();
          move = (...it) => apply(rewrite(...it));
        }
        move(...given);
      } catch (error) {
        move = () => undefined;
        notify(messageOf(error));
      }
    };
  }
}
