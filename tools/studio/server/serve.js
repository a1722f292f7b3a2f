// Usage: node serve.js [--port N] [FOLDER]
//
// Serves the built studio on the loopback address, and prints that address. With a folder it answers, for the studio's
// own page alone:
//
//   GET files             Folder.list
//   GET file?path=PATH    Its bytes, with its version as the ETag
//   PUT file?path=PATH    Writes it, if it is absent or If-Match is its version

import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { Folder, MOST_BYTES, Refusal } from "./folder.js";

/** @import { IncomingMessage } from "node:http" */
/** @typedef {{type?: string, version?: string, bytes?: string | Buffer}} Answer */

const USUAL_PORT = 7420;
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const { values, positionals } = parseArgs({ options: { port: { type: "string" } }, allowPositionals: true });
const folder = positionals.length > 0 ? new Folder(positionals[0]) : undefined;

/** @returns {Map<string, Answer>} All of the site, so that no request for it names a file. */
function readSite() {
  const dist = fileURLToPath(new URL("../dist", import.meta.url));
  const site = new Map();
  for (const name of fs.readdirSync(dist, { recursive: true, encoding: "utf8" })) {
    if (!fs.statSync(join(dist, name)).isFile()) continue;
    site.set(`/${name.replaceAll("\\", "/")}`, {
      type: TYPES[extname(name)],
      bytes: fs.readFileSync(join(dist, name)),
    });
  }
  const page = site.get("/index.html");
  const title = encodeURIComponent(folder?.title ?? "");
  page.bytes = String(page.bytes).replace(/(?<=name="tween-folder" content=")/, title);
  return site.set("/", page);
}
const site = readSite();

/** @param {IncomingMessage} request @returns {Promise<Answer>} */
async function answer(request) {
  const { headers, method } = request;
  // A name that merely resolves to this machine may be another site's.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? "")) throw new Refusal(403, "that is not this host");
  const { origin, pathname, searchParams } = new URL(`http://${headers.host}${request.url}`);
  if ((headers.origin ?? origin) !== origin) throw new Refusal(403, "that is another origin");
  const page = method === "GET" && site.get(pathname);
  if (page) return page;

  if (!/^(same-origin|none)$/.test(headers["sec-fetch-site"] ?? "none")) throw new Refusal(403, "that is another site");
  const path = searchParams.get("path") ?? "";
  switch (folder && `${method} ${pathname}`) {
    case undefined:
      break;
    case "GET /files":
      return { type: "application/json", bytes: JSON.stringify(requireFolder(request).list()) };
    case "GET /file":
      return requireFolder(request).read(path);
    case "PUT /file":
      if (!(Number(headers["content-length"]) <= MOST_BYTES)) throw new Refusal(413, "it is larger than 2 MB");
      return { version: requireFolder(request).write(path, await buffer(request), headers["if-match"]) };
  }
  throw new Refusal(404, "there is no such page");
}

/** A page may have been left open since this port served another folder. @param {IncomingMessage} request @returns {Folder} */
function requireFolder({ headers }) {
  if (folder && headers["tween-folder"] === encodeURIComponent(folder.title)) return folder;
  throw new Refusal(409, "the server has another folder now");
}

const server = createServer(async (request, response) => {
  response.setHeader("Cache-Control", "no-store");
  response.setHeader("Content-Security-Policy", "frame-ancestors 'none'");
  response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
  response.setHeader("X-Content-Type-Options", "nosniff");
  try {
    const { type = "text/plain", version, bytes } = await answer(request);
    response.writeHead(200, { "Content-Type": `${type}; charset=utf-8`, ...(version && { ETag: version }) }).end(bytes);
  } catch (error) {
    response.writeHead(error instanceof Refusal ? error.status : 500, { "Content-Type": "text/plain; charset=utf-8" });
    response.end(error instanceof Error ? error.message : String(error));
  }
});

// A browser keeps work by address, so the port is the same whenever it can be.
for (let port = Number(values.port ?? USUAL_PORT); !server.listening; ++port) {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    if (!values.port && port < USUAL_PORT + 20) continue;
    console.error(`tween: cannot serve on port ${port}: ${/** @type {Error} */ (error).message}`);
    process.exit(1);
  }
}
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
console.error(`tween: the studio is serving${folder ? ` ${folder.root}` : ""}; Ctrl+C ends it`);
console.log(`http://127.0.0.1:${port}/`);
