// Drives `tweenc lsp` through the protocol library that VS Code's own client is built on.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

export const tweenc = process.env.TWEENC ?? path.resolve("../../build/bin/tweenc");

/** The range of the last `piece` in the document, in the client's own reckoning. */
export function rangeOf(document: TextDocument, piece: string): lsp.Range {
  const offset = document.getText().lastIndexOf(piece);
  assert.ok(offset >= 0, piece);
  return { start: document.positionAt(offset), end: document.positionAt(offset + piece.length) };
}

/** The parameters of a request about the start, or the end, of the last `piece`. */
export function at(
  document: TextDocument,
  piece: string,
  side: keyof lsp.Range = "start",
): lsp.TextDocumentPositionParams {
  return { textDocument: { uri: document.uri }, position: rangeOf(document, piece)[side] };
}

export class Session {
  readonly folder = mkdtempSync(path.join(tmpdir(), "tween é #"));
  readonly server = spawn(tweenc, ["lsp"], { env: { ...process.env, XDG_CACHE_HOME: this.folder } });
  readonly exited = once(this.server, "exit");
  readonly connection = lsp.createProtocolConnection(this.server.stdout, this.server.stdin);
  private readonly published = new Map<string, lsp.PublishDiagnosticsParams>();

  constructor(context: TestContext) {
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
      this.published.set(params.uri, params);
    });
    this.connection.listen();
    context.after(() => {
      this.connection.dispose();
      this.server.kill();
      rmSync(this.folder, { recursive: true });
    });
  }

  static async start(context: TestContext): Promise<Session> {
    const session = new Session(context);
    await session.connection.sendRequest(lsp.InitializeRequest.type, {
      processId: process.pid,
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- the protocol still requires it
      rootUri: null,
      capabilities: { textDocument: { hover: { contentFormat: ["markdown"] } } },
    });
    await session.connection.sendNotification(lsp.InitializedNotification.type, {});
    return session;
  }

  /** A document in the session's folder that is neither open nor on disk. */
  draft(name: string, text: string): TextDocument {
    return TextDocument.create(pathToFileURL(path.join(this.folder, name)).href, "tween", 1, text);
  }

  save(name: string, text: string): TextDocument {
    writeFileSync(path.join(this.folder, name), text);
    return this.draft(name, text);
  }

  async open(text: string, name = "main.tween"): Promise<TextDocument> {
    const document = this.draft(name, text);
    await this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, {
      textDocument: { uri: document.uri, languageId: "tween", version: 1, text },
    });
    return document;
  }

  async edit(document: TextDocument, range: lsp.Range, text: string): Promise<void> {
    TextDocument.update(document, [{ range, text }], document.version + 1);
    await this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
      textDocument: { uri: document.uri, version: document.version },
      contentChanges: [{ range, text }],
    });
  }

  /** The server publishes before it answers any request, so a round trip brings these up to date. */
  async diagnostics(document: TextDocument): Promise<lsp.Diagnostic[]> {
    await this.connection.sendRequest("tween/nothing").catch(() => undefined);
    const published = this.published.get(document.uri);
    assert.ok(published);
    assert.equal(published.version ?? document.version, document.version);
    return published.diagnostics;
  }

  /** Sends nothing, and waits for the server to publish such diagnostics by itself. */
  async untilPublished(document: TextDocument, wanted: (diagnostics: lsp.Diagnostic[]) => boolean): Promise<void> {
    const latest = (): lsp.Diagnostic[] => this.published.get(document.uri)?.diagnostics ?? assert.fail(document.uri);
    const deadline = Date.now() + 30_000;
    while (!wanted(latest())) {
      assert.ok(Date.now() < deadline, JSON.stringify(latest()));
      await setTimeout(20);
    }
  }

  async formatted(document: TextDocument): Promise<string> {
    const edits = await this.connection.sendRequest(lsp.DocumentFormattingRequest.type, {
      textDocument: { uri: document.uri },
      options: { tabSize: 2, insertSpaces: true },
    });
    return TextDocument.applyEdits(document, edits ?? []);
  }
}
