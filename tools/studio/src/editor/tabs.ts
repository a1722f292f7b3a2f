import { fill, h, iconButton } from "../dom.js";
import type { Workspace } from "../files/workspace.js";

/** Keeps the row of open files up to date. With `marksUnsaved`, a dot shows what is not on disk. */
export function showTabs(row: HTMLElement, workspace: Workspace, marksUnsaved: boolean, create: () => void): void {
  const tabOf = (path: string, place: number): HTMLElement => {
    const isCurrent = path === workspace.current;
    const open = h(
      "button",
      { id: `tab-${place}`, className: "quiet", ariaCurrent: String(isCurrent), onclick: () => workspace.open(path) },
      path,
      marksUnsaved &&
        workspace.drafts.has(path) &&
        h("span", { className: "unsaved", role: "img", ariaLabel: "unsaved" }),
      !workspace.isEditable(path) && h("small", {}, "read-only"),
    );
    const close = iconButton("close", `Close ${path}`, () => workspace.close(path));
    return h("div", { className: isCurrent ? "tab current" : "tab" }, open, close);
  };
  const draw = (): void => {
    fill(row, ...workspace.tabs.map(tabOf), iconButton("plus", "New file", create));
    row.querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  workspace.rearranged.on(draw);
  workspace.edited.on(draw);
}
