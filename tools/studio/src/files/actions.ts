// What comes into the studio and goes out of it: files, models, images, links and exports.

import { h } from "../dom.js";
import { ask, attempt, notify } from "../notices.js";
import type { Production } from "../production.js";
import { build } from "../show/build.js";
import { Rig } from "../show/rig.js";
import type { Stage } from "../stage/stage.js";
import { messageOf, Signal } from "../support.js";
import { buildTools } from "../tools/client.js";
import type { Files, Source } from "../tools/protocol.js";
import type { Folder } from "./folder.js";
import { linkTo, type Shared, takeLink } from "./link.js";
import { keep, keepFile, kept, keptFile } from "./storage.js";
import { decode, isSourcePath, MOST_BYTES, stemOf, type Workspace } from "./workspace.js";

const MOST_MODEL_BYTES = 64_000_000;
const IMAGE_SIDE = 256;
const FIRST_TEXT = "timeline go {\n  to translateX 200 over 1s backOut\n}\n";

function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class FileActions {
  /** One of them has changed the setup. */
  readonly arranged = new Signal();

  constructor(
    private readonly workspace: Workspace,
    private readonly production: Production,
    private readonly stage: Stage,
    private readonly folder: Folder | undefined,
    private readonly redraw: () => void,
  ) {}

  /** Brings back the model and the image. */
  async recall(): Promise<void> {
    const [model, image] = await Promise.all([keptFile("model"), keptFile("image")]);
    if (image) attempt(`open ${image.name}`, () => this.loadImage(image));
    if (!model) return;
    // If it ends the tab, it must not do so at each visit.
    const hasCrashed = kept("importing");
    const forget = (): void => keep("importing", undefined);
    addEventListener("pagehide", forget);
    if (hasCrashed) throw new Error("the page ended while it was being read. Reload to try again");
    keep("importing", true);
    await this.loadModel(model).finally(forget);
  }

  pick(accept = ".tween,.scene,.glb,.gltf,image/*"): void {
    const input = h("input", {
      type: "file",
      multiple: true,
      accept,
      onchange: () => this.open([...(input.files ?? [])]),
    });
    input.click();
  }

  open(files: readonly File[]): void {
    const sources = files.filter((it) => /\.(tween|scene)$/i.test(it.name));
    if (sources.length > 0) attempt(`open ${sources.map((it) => it.name).join(", ")}`, () => this.openSources(sources));
    for (const file of files.filter((it) => !sources.includes(it))) {
      attempt(`open ${file.name}`, async () => {
        if (file.size > MOST_MODEL_BYTES) throw new Error("it is larger than the studio's limit of 64 MB");
        if (/\.(glb|gltf)$/i.test(file.name)) {
          const dismiss = notify(`Importing ${file.name}…`);
          this.start(await this.loadModel(file).finally(dismiss), {});
          await keepFile("model", file);
        } else if (file.type.startsWith("image/")) {
          await this.loadImage(file);
          this.production.choose({ shape: "image" });
          this.arranged.fire();
          await keepFile("image", file);
        } else {
          throw new Error("the studio opens .tween, .scene and .glb files, and images");
        }
      });
    }
  }

  openCopy({ path, files, setup }: Shared): void {
    this.start(this.workspace.adopt(files)(path), setup);
  }

  /** Gives whether the address had one. */
  async openLink(): Promise<boolean> {
    const shared = await takeLink();
    if (shared) this.openCopy(shared);
    return shared !== undefined;
  }

  async create(): Promise<void> {
    const path = await this.askForName("New file", "untitled.tween", "Create");
    if (!path) return;
    this.workspace.edit(path, path.endsWith(".tween") ? FIRST_TEXT : "");
    this.workspace.open(path);
  }

  async rename(): Promise<void> {
    const { workspace } = this;
    const old = this.requireDraft();
    const path = await this.askForName(`Rename ${old}`, old, "Rename");
    if (!path) return;
    keep(`setup:${path}`, kept(`setup:${old}`));
    workspace.edit(path, workspace.textOf(old) ?? "");
    workspace.setDraft(old, undefined);
    workspace.open(path);
  }

  async delete(): Promise<void> {
    const path = this.requireDraft();
    const answer = await ask(
      `Delete ${path}?`,
      [h("p", {}, "Only this browser has it, unless you have saved it.")],
      ["Cancel", "Delete"],
    );
    if (answer !== "Delete") return;
    this.workspace.setDraft(path, undefined);
    keep(`setup:${path}`, undefined);
  }

  revert(): void {
    const { workspace } = this;
    if (!workspace.disk.has(workspace.current)) throw new Error("it is not on disk");
    workspace.revert(workspace.current);
  }

  /** To the folder, or else as a download. */
  async save(): Promise<void> {
    const { workspace, folder } = this;
    const path = workspace.current;
    const text = workspace.textOf(path);
    if (text === undefined) throw new Error("no file is open");
    if (folder && workspace.isEditable(path)) await folder.save(path);
    else download(`${stemOf(path)}.${path.endsWith(".scene") ? "scene" : "tween"}`, text);
  }

  async export(kind: "twb" | "hpp"): Promise<void> {
    const source = this.playingSource();
    if (source.path.endsWith(".scene")) throw new Error("a scene has no bytecode. Pick its .tween file under “Plays”");
    const { program, diagnostics } = await build(source);
    if (!program) throw new Error(diagnostics.find((it) => it.severity === "error")?.message);
    const name = `${stemOf(source.path)}.${kind}`;
    download(
      name,
      kind === "twb" ? program.bytes : (await buildTools.call("header", { path: name }, program.bytes)).json,
    );
  }

  async share(): Promise<void> {
    const source = this.playingSource();
    if (!this.workspace.isEditable(source.path))
      throw new Error("a link carries only source of your own, and no model");
    const { imports } = await build(source);
    const files: Files = Object.fromEntries(
      [source.path, ...imports].flatMap((it) => (it in source.files ? [[it, source.files[it]]] : [])),
    );
    const link = await linkTo({ path: source.path, files, setup: this.production.setup });
    const about = h("p", {}, `It carries ${Object.keys(files).join(", ")} and your settings. Nothing is uploaded.`);
    const answer = await ask(
      "Share a link",
      [about, h("input", { value: link, readOnly: true, ariaLabel: "Link" })],
      ["Copy"],
    );
    if (!answer) return;
    await navigator.clipboard.writeText(link);
    notify("The link is on the clipboard.");
  }

  private start(path: string, setup: object): void {
    this.workspace.open(path);
    // A file that was here already keeps what was chosen for it, unless there is more to say.
    this.production.play(path, Object.keys(setup).length > 0 || !this.workspace.isEditable(path) ? setup : undefined);
    this.arranged.fire();
  }

  private playingSource(): Source {
    const { path } = this.production;
    if (this.workspace.textOf(path) === undefined) throw new Error("no file is open");
    return this.workspace.sourceOf(path);
  }

  private requireDraft(): string {
    const { current, disk, drafts } = this.workspace;
    if (disk.has(current)) throw new Error("the studio never renames or deletes a file on disk");
    if (!drafts.has(current)) throw new Error("no file of your own is open");
    return current;
  }

  private async askForName(title: string, usual: string, verb: string): Promise<string | undefined> {
    const input = h("input", { value: usual, ariaLabel: "Name", required: true, spellcheck: false });
    const pathOf = (): string => input.value.trim().replace(/(?<!\.tween|\.scene)$/, ".tween");
    const check = (): void => {
      const isTaken = this.workspace.textOf(pathOf()) !== undefined;
      input.setCustomValidity(
        isTaken ? "There is a file of that name." : isSourcePath(pathOf()) ? "" : "Try a name like ui/menu.tween.",
      );
    };
    input.oninput = check;
    check();
    return (await ask(title, [input], [verb])) ? pathOf() : undefined;
  }

  private async openSources(sources: readonly File[]): Promise<void> {
    const read = async (it: File): Promise<[string, string]> => {
      const path = it.name.replace(/^\.|[\\:]/g, "_").replace(/\.\w+$/, (end) => end.toLowerCase());
      return [path, await decode(new Uint8Array(await it.slice(0, MOST_BYTES + 1).arrayBuffer()))];
    };
    const files = await Promise.all(sources.map(read));
    // That which no other names is the one to play.
    const [path] = files.find(([name]) => !files.some(([, text]) => text.includes(`"${name}"`))) ?? files[0];
    this.openCopy({ path, files: Object.fromEntries(files), setup: {} });
  }

  private async loadImage(file: File): Promise<void> {
    const image = h("img", { src: URL.createObjectURL(file) });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    const scale = IMAGE_SIDE / Math.max(image.width, image.height);
    const [resizeWidth, resizeHeight] = [image.width, image.height].map((it) => Math.ceil(it * scale));
    this.stage.image = await createImageBitmap(image, { resizeWidth, resizeHeight, resizeQuality: "high" });
    this.redraw();
  }

  /** Gives the path of its source, which no file of the user's can have. */
  private async loadModel(file: File): Promise<string> {
    const { workspace, production } = this;
    const bytes = await file.arrayBuffer();
    const { source, warnings, map } = (
      await buildTools.call("importModel", {}, new Uint8Array(bytes)).catch((error: unknown) => {
        // The importer has no files.
        throw new Error(messageOf(error).replace("Function not implemented", "it is outside the model. Export a .glb"));
      })
    ).json;
    const { Model } = await import("../stage/model.js");
    this.stage.setModel(await Model.load(bytes, map.parameters, this.redraw));
    const old = production.character?.path ?? "";
    const path = `${stemOf(file.name)}.glb`;
    production.character = { path, rig: new Rig() };
    workspace.views.delete(old);
    workspace.views.set(path, source);
    for (const it of [old, path]) workspace.announce(it);
    if (warnings.length > 0) notify(warnings.join("\n"));
    return path;
  }
}
