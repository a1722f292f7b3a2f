// Makes the parts, and gives each command its button and its key.

import { byId, fill, h, iconButton } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { showProblems } from "./editor/problems.js";
import { showTabs } from "./editor/tabs.js";
import { FileActions } from "./files/actions.js";
import { Folder } from "./files/folder.js";
import { folderTitle, kept } from "./files/storage.js";
import { Workspace } from "./files/workspace.js";
import { listen, type Shortcut, showKeys } from "./keys.js";
import { attempt, menuButton, type MenuItem, notify } from "./notices.js";
import { showGallery, STARTER } from "./panels/gallery.js";
import { Inspector } from "./panels/inspector.js";
import { setUpLayout, switchTheme } from "./panels/layout.js";
import { namesOnTop, playOnTop } from "./panels/on-top.js";
import { changeSpeed, showTransport } from "./panels/transport.js";
import { Production } from "./production.js";
import { DopeSheet } from "./sheet/sheet.js";
import { SheetSource } from "./sheet/source.js";
import { Player } from "./show/player.js";
import { Stage } from "./stage/stage.js";
import { messageOf } from "./support.js";

const workspace = new Workspace();
const folder = folderTitle ? new Folder(workspace) : undefined;
const player = new Player();
const editor = new Editor(byId("editor"), workspace);
const production = new Production(workspace, player);
const stage = new Stage(production, player);
const files = new FileActions(workspace, production, stage, folder, () => player.redraw());
const inspector = new Inspector(byId("inspector"), workspace, production, () => files.pick("image/*"));
files.arranged.on(() => inspector.remake());

const create = (): void => attempt("make the file", () => files.create());
const save = (): void => attempt("save", () => files.save());
const format = (): void => attempt("format this file", () => editor.format());
const gallery = (): void => showGallery((it) => files.openCopy(it));

function flip(name: "hasPaths" | "hasOnionSkin"): void {
  production.choose({ [name]: !production.setup[name] });
  inspector.remake();
}

function interrupt(key: string): void {
  const name = production.timeline && !production.rig && namesOnTop(production.timeline.program).at(Number(key) - 1);
  if (name) playOnTop(production, name);
}

const SHORTCUTS: Shortcut[] = [
  { keys: [" ", "k", "ctrl+enter"], shown: "Space, K, Ctrl+Enter", about: "Play or pause", run: () => player.toggle() },
  { keys: ["home", "r"], shown: "Home, R", about: "Restart", run: () => player.restart() },
  {
    keys: ["arrowleft", "arrowright"],
    shown: "← →",
    about: "One frame",
    run: (it) => player.step(it === "arrowleft" ? -1 : 1),
  },
  { keys: [",", "."], shown: ", .", about: "Scrub by ten frames", run: (it) => player.step(it === "," ? -10 : 10) },
  { keys: ["[", "]"], shown: "[ ]", about: "Slower, faster", run: (it) => changeSpeed(player, it === "[" ? -1 : 1) },
  { keys: ["l"], shown: "L", about: "Loop", run: () => player.set({ loops: !player.loops }) },
  { keys: Array.from("123456789"), shown: "1 to 9", about: "Play a timeline on top", run: interrupt },
  {
    keys: ["p", "o"],
    shown: "P, O",
    about: "Paths, onion skin",
    run: (it) => flip(it === "p" ? "hasPaths" : "hasOnionSkin"),
  },
  {
    keys: ["+", "=", "-", "0"],
    shown: "+ − 0",
    about: "Zoom in, out, to fit",
    run: (it) => stage.zoomBy(it === "0" ? 0 : it === "-" ? 0.8 : 1.25),
  },
  {
    keys: ["e", "escape"],
    shown: "E, Esc",
    about: "Into the editor, out of it",
    run: (it) => (it === "e" ? editor : byId("stage")).focus(),
  },
  { keys: ["g"], shown: "G", about: "Gallery", run: gallery },
  { keys: ["?"], shown: "?", about: "These keys", run: () => showKeys(SHORTCUTS) },
  {
    keys: ["ctrl+o", "ctrl+s"],
    shown: "Ctrl+O, Ctrl+S",
    about: "Open, save",
    run: (it) => (it === "ctrl+o" ? files.pick() : save()),
  },
  {
    keys: ["ctrl+z", "ctrl+shift+z", "ctrl+y"],
    shown: "Ctrl+Z, Ctrl+Y",
    about: "Undo, redo",
    run: (it) => (it === "ctrl+z" ? editor.undo() : editor.redo()),
  },
  { keys: ["alt+shift+f"], shown: "Shift+Alt+F", about: "Format", run: format },
];

function fileMenu(): MenuItem[] {
  const paths = [...workspace.paths, ...(production.character ? [production.character.path] : [])];
  return [
    { label: "New…", run: create },
    { label: "Open…", key: "Ctrl+O", run: () => files.pick() },
    { label: folder ? "Save" : "Save a copy", key: "Ctrl+S", run: save },
    ...(folder ? [{ label: "Revert", run: () => attempt("revert it", () => files.revert()) }] : []),
    { label: "Rename…", run: () => attempt("rename it", () => files.rename()) },
    { label: "Delete…", run: () => attempt("delete it", () => files.delete()) },
    ...(paths.length > 0 ? ["line" as const] : []),
    ...paths.map((label) => ({ label, run: () => workspace.open(label) })),
  ];
}

const button = (label: string, onclick: () => void): HTMLElement => h("button", { className: "quiet", onclick }, label);
fill(
  byId("commands"),
  menuButton("Files", fileMenu),
  button("Gallery", gallery),
  button("Format", format),
  menuButton("Export", () => [
    { label: "Bytecode (.twb)", run: () => attempt("export", () => files.export("twb")) },
    { label: "C++ header (.hpp)", run: () => attempt("export", () => files.export("hpp")) },
  ]),
  button("Share", () => attempt("share it", () => files.share())),
  h("span", { className: "where" }, folder ? `Editing the folder ${folder.name}` : "Your work is kept in this browser"),
  button("Keys", () => showKeys(SHORTCUTS)),
  iconButton("theme", "Light or dark", () => {
    switchTheme();
    player.redraw();
  }),
);
setUpLayout();
listen(SHORTCUTS);
showTabs(byId("tabs"), workspace, folder !== undefined, create);
showProblems(byId("problems"), workspace, production, editor);
showTransport(byId("transport"), player, production);
new DopeSheet(byId("sheet"), production, player, new SheetSource(workspace, editor), editor);
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.redraw();

addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  files.open([...event.dataTransfer.files]);
});
addEventListener("hashchange", () => attempt("open the link", () => files.openLink()));

// It goes on from the last visit; or else opens the link, the folder's first file, or an example.
const [playing, isFirstVisit] = [kept("playing"), kept("tabs") === undefined];
const report = (what: string) => (error: unknown) => notify(`Cannot open ${what}: ${messageOf(error)}`, "error");
await folder?.follow();
await files.recall().catch(report("the model again"));
workspace.reopen();
if (typeof playing === "string" && workspace.tabs.includes(playing)) production.play(playing);
if (!(await files.openLink().catch(report("the link"))) && isFirstVisit) {
  const first = workspace.paths.find((it) => it.endsWith(".tween"));
  if (first) workspace.open(first);
  else files.openCopy(STARTER);
}
production.refresh("nothing");
