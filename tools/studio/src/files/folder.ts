// Keeps a workspace in step with the folder that ../../server serves.

import { h } from "../dom.js";
import { ask, notify } from "../notices.js";
import { messageOf } from "../support.js";
import { folderTitle } from "./storage.js";
import { decode, type Workspace } from "./workspace.js";

const CHANGED_ON_DISK = 412;

export class Folder {
  readonly name = decodeURIComponent(folderTitle).replace(/^\w+\//, "");
  /** The last version of each that was read, or could not be. */
  private readonly seen = new Map<string, string>();
  /** How each was saved. */
  private readonly habits = new Map<string, { mark: string; lineEnd: string }>();
  private last: Promise<unknown> = Promise.resolve();
  private trouble = "";

  constructor(private readonly workspace: Workspace) {}

  /** Reads the folder, and goes on doing so. */
  async follow(): Promise<void> {
    const trouble = await this.inTurn(() => this.look()).catch(
      (error: unknown) => `Cannot reach the folder: ${messageOf(error)}. This browser keeps your changes meanwhile.`,
    );
    if (trouble && trouble !== this.trouble) notify(trouble, "error");
    if (!trouble && this.trouble) notify("The folder is back.");
    this.trouble = trouble;
    setTimeout(() => void this.follow(), 1000);
  }

  /** Asks first if the file has changed since the draft was begun. */
  async save(path: string): Promise<void> {
    while (!(await this.inTurn(() => this.write(path)))) {
      await this.inTurn(() => this.read(path));
      const base = this.workspace.disk.get(path)?.base ?? "";
      const answer = await ask(
        `${path} has changed on disk`,
        [
          h(
            "p",
            {},
            "The file is newer than the text that you have been editing. If you take it, Undo brings yours back.",
          ),
        ],
        ["Cancel", "Take the file", "Overwrite it"],
      );
      const draft = this.workspace.drafts.get(path);
      if (answer === "Take the file") this.workspace.revert(path);
      if (answer !== "Overwrite it" || !draft) return;
      this.workspace.setDraft(path, { ...draft, base });
    }
  }

  /** So that a look never takes our own write for another's. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => undefined);
    return result;
  }

  private async request(address: string, options: RequestInit = {}, version = ""): Promise<Response> {
    const headers = { "Tween-Folder": folderTitle, ...(version && { "If-Match": version }) };
    const response = await fetch(address, { ...options, headers }).catch(() => {
      throw new Error("the server does not answer");
    });
    if (!response.ok && response.status !== CHANGED_ON_DISK) throw new Error(await response.text());
    return response;
  }

  /** Gives what is amiss, or "". */
  private async look(): Promise<string> {
    const { workspace, seen } = this;
    const response = await this.request("files");
    const { versions, isWhole } = (await response.json()) as { versions: Record<string, string>; isWhole: boolean };
    for (const path of [...seen.keys()].filter((it) => !(it in versions))) {
      seen.delete(path);
      workspace.disk.delete(path);
      workspace.announce(path);
    }
    for (const [path, version] of Object.entries(versions).filter(([it, version]) => seen.get(it) !== version)) {
      seen.set(path, version);
      try {
        await this.read(path);
        const draft = workspace.drafts.get(path);
        if (draft && draft.base !== seen.get(path)) notify(`${path} has changed on disk. Your unsaved text is kept.`);
      } catch (error) {
        notify(`Cannot read ${path}: ${messageOf(error)}`, "error");
      }
    }
    return isWhole ? "" : "The folder is too large for the studio to list all of it. Run it on a smaller one.";
  }

  private async read(path: string): Promise<void> {
    const response = await this.request(`file?path=${encodeURIComponent(path)}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    const text = await decode(bytes);
    const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb;
    const lineEnd = (bytes.includes(13) ? "\r" : "") + (bytes.includes(10) || !bytes.includes(13) ? "\n" : "");
    this.habits.set(path, { mark: hasMark ? "\ufeff" : "", lineEnd });
    this.settle(path, text, response, this.workspace.disk.get(path)?.text === text);
  }

  /** False if it has changed on disk. */
  private async write(path: string): Promise<boolean> {
    const draft = this.workspace.drafts.get(path);
    if (!draft) return true;
    const { mark = "", lineEnd = "\n" } = this.habits.get(path) ?? {};
    const options = { method: "PUT", body: mark + draft.text.replaceAll("\n", lineEnd) };
    const response = await this.request(`file?path=${encodeURIComponent(path)}`, options, draft.base);
    if (response.ok) this.settle(path, draft.text, response, true);
    return response.ok;
  }

  /** Notes what the disk has. `isKnown`: it has nothing that the draft's writer has not seen. */
  private settle(path: string, text: string, response: Response, isKnown: boolean): void {
    const { disk, drafts } = this.workspace;
    const base = response.headers.get("ETag") ?? "";
    const draft = drafts.get(path);
    const wasCurrent = draft?.base === (disk.get(path)?.base ?? "") || !disk.has(path);
    disk.set(path, { text, base });
    this.seen.set(path, base);
    if (draft?.text === text) this.workspace.setDraft(path, undefined);
    else if (draft && isKnown && wasCurrent) this.workspace.setDraft(path, { ...draft, base });
    else this.workspace.announce(path);
  }
}
