// The source files of one folder, and nothing else: no other kind of file, nothing hidden, and no symbolic link.

import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";

export const MOST_BYTES = 2_000_000;
const MOST_FILES = 1000;
const MOST_FOLDERS = 2000;
const SOURCE = /\.(tween|scene)$/;

export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {(name: string) => boolean} */
const isPlain = (name) => /^[^.\\:\0][^\\:\0]*$/.test(name) && name !== "node_modules";

/** @type {(file: string) => string | undefined} Differs after any write. Nothing if there is no such file. */
function versionOf(file) {
  const it = fs.lstatSync(file, { bigint: true, throwIfNoEntry: false });
  return it && `"${it.ino}-${it.size}-${it.mtimeNs}-${it.ctimeNs}"`;
}

export class Folder {
  /** @param {string} path */
  constructor(path) {
    this.root = fs.realpathSync(path);
    /** Tells the page its name, and under what to keep drafts. */
    this.title = `${createHash("sha256").update(this.root).digest("hex").slice(0, 16)}/${basename(this.root)}`;
  }

  /** @returns {{versions: Record<string, string | undefined>, isWhole: boolean}} Those nearest the top, by path. */
  list() {
    /** @type {[string, string | undefined][]} */
    const files = [];
    const folders = [""];
    for (const [count, folder] of folders.entries()) {
      if (count === MOST_FOLDERS) return { versions: Object.fromEntries(files), isWhole: false };
      for (const entry of this.#entriesOf(folder).filter((it) => isPlain(it.name))) {
        const path = folder + entry.name;
        if (entry.isDirectory()) folders.push(`${path}/`);
        if (!entry.isFile() || !SOURCE.test(path)) continue;
        if (files.length === MOST_FILES) return { versions: Object.fromEntries(files), isWhole: false };
        files.push([path, versionOf(join(this.root, path))]);
      }
    }
    return { versions: Object.fromEntries(files), isWhole: true };
  }

  /** @param {string} path @returns {{version: string, bytes: Buffer}} */
  read(path) {
    const file = this.#resolve(path);
    const version = versionOf(file);
    if (!version) throw new Refusal(404, "there is no such file");
    if (fs.statSync(file).size > MOST_BYTES) throw new Refusal(413, "it is larger than the studio's limit of 2 MB");
    return { version, bytes: fs.readFileSync(file) };
  }

  /**
   * Writes all or nothing, and gives the new version.
   * @param {string} path @param {Buffer} bytes
   * @param {string | undefined} version That which it replaces, if any.
   * @returns {string | undefined}
   */
  write(path, bytes, version) {
    const file = this.#resolve(path);
    const present = versionOf(file);
    if (present && present !== version) throw new Refusal(412, "it has changed on disk");
    if (present) fs.accessSync(file, fs.constants.W_OK);
    fs.mkdirSync(dirname(file), { recursive: true });
    const draft = join(dirname(file), `.${randomUUID()}.tmp`);
    try {
      fs.writeFileSync(draft, bytes, { flag: "wx", flush: true });
      if (present) fs.chmodSync(draft, fs.statSync(file).mode);
      fs.renameSync(draft, file);
    } finally {
      fs.rmSync(draft, { force: true });
    }
    return versionOf(file);
  }

  /** @param {string} folder @returns {fs.Dirent[]} */
  #entriesOf(folder) {
    try {
      return fs.readdirSync(join(this.root, folder), { withFileTypes: true });
    } catch (error) {
      if (folder === "") throw error;
      return []; // It has just gone, or is another user's.
    }
  }

  /** @param {string} path @returns {string} */
  #resolve(path) {
    const names = path.split("/");
    if (!names.every(isPlain) || !SOURCE.test(path)) throw new Refusal(403, "it is not a source file of the folder");
    return names.reduce((folder, name, place) => {
      const it = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
      const isFit = !it || (place === names.length - 1 ? it.isFile() : it.isDirectory());
      if (!isFit) throw new Refusal(403, `${name} is a link, or not a plain file or folder`);
      return join(folder, name);
    }, this.root);
  }
}
