// A link that carries source: JSON, deflated, in base64url after `#code=`. A browser sends that part to no server.

import type { Files } from "../tools/protocol.js";
import { conform } from "./storage.js";
import { isSourcePath, MOST_BYTES } from "./workspace.js";

export interface Shared {
  /** The file that plays. */
  path: string;
  files: Files;
  setup: object;
}

const START = "#code=";
const MOST_FILES = 100;

export async function linkTo(shared: Shared): Promise<string> {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > MOST_BYTES || Object.keys(shared.files).length > MOST_FILES)
    throw new Error("the source is too large");
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (it) => String.fromCharCode(it)).join(""));
  return new URL(START + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

async function inflate(code: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError();
      stream.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}

/** What the page's address carries, if anything. It is then taken from the address, so that a reload adds no copy. */
export async function takeLink(): Promise<Shared | undefined> {
  if (!location.hash.startsWith(START)) return undefined;
  const json = await inflate(location.hash.slice(START.length)).catch(() => undefined);
  history.replaceState(null, "", location.pathname + location.search);
  const shared = conform<Shared>({ path: "", files: {}, setup: {} }, json);
  const files = Object.entries(shared.files);
  const isSound =
    files.length <= MOST_FILES && files.every(([path, text]) => isSourcePath(path) && typeof text === "string");
  if (!isSound || !Object.hasOwn(shared.files, shared.path)) throw new Error("it is cut short, damaged or too large");
  return { ...shared, files: Object.fromEntries(files.map(([path, text]) => [path, text.replace(/\r\n?/g, "\n")])) };
}
