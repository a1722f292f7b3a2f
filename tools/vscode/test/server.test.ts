import assert from "node:assert/strict";
import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

import { at, rangeOf, Session, tweenc } from "./session";

// Characters of two, three and four bytes; the last takes two of the protocol's units.
const wide = "/* é 開 🎬 */";

test("diagnostics arrive unasked, as the text changes", async (context) => {
  const session = await Session.start(context);
  const next = (): Promise<lsp.PublishDiagnosticsParams> =>
    new Promise((resolve) => session.connection.onNotification(lsp.PublishDiagnosticsNotification.type, resolve));
  let published = next();
  const document = await session.open("timeline t { to alpha 0 over 1 }");
  assert.equal((await published).diagnostics[0]?.severity, lsp.DiagnosticSeverity.Error);
  published = next();
  await session.edit(document, rangeOf(document, "1"), "1s");
  assert.deepEqual(await published, { uri: document.uri, version: 2, diagnostics: [] });
});

for (const [name, start, lineEnd] of [
  ["LF", "", "\n"],
  ["CRLF and a byte order mark", "\uFEFF", "\r\n"],
  ["CR", "", "\r"],
] as const) {
  test(`errors and their fixes lie on the right characters, with ${name}`, async (context) => {
    const session = await Session.start(context);
    const lines = [`${start}timeline 開く { ${wide} set alpah 1`, `  ${wide} to rotation 0 over 1s easeOutQuad`, "}"];
    const document = await session.open(lines.join(lineEnd));
    const diagnostics = await session.diagnostics(document);
    assert.deepEqual(
      diagnostics.map((each) => each.range),
      [rangeOf(document, "alpah"), rangeOf(document, "easeOutQuad")],
    );

    for (const [wrong, right] of [
      ["alpah", "alpha"],
      ["easeOutQuad", "quadOut"],
    ] as const) {
      const actions = (await session.connection.sendRequest(lsp.CodeActionRequest.type, {
        textDocument: { uri: document.uri },
        range: rangeOf(document, wrong),
        context: { diagnostics },
      })) as lsp.CodeAction[];
      const edits = actions.flatMap((action) => action.edit?.changes?.[document.uri] ?? []);
      assert.deepEqual(edits, [{ range: rangeOf(document, wrong), newText: right }]);
      await session.edit(document, rangeOf(document, wrong), right);
    }
    assert.deepEqual(await session.diagnostics(document), []);
  });
}

test("an overlap shows both statements", async (context) => {
  const session = await Session.start(context);
  const document = await session.open("timeline t {\n  to alpha 0 over 1s\n  to alpha 1 over 2s\n}\n");
  const [overlap] = await session.diagnostics(document);
  assert.deepEqual(
    [overlap?.range.start.line, overlap?.relatedInformation?.[0]?.location.range.start.line].sort(),
    [1, 2],
  );
});

test("an importer follows the unsaved text of an open file, then the disk again", async (context) => {
  const session = await Session.start(context);
  session.save("thème.tween", "const größe = 2\n");
  const main = await session.open('import "std/ui"\nimport "thème.tween"\ntimeline t { set scaleXY größe }\n');
  assert.deepEqual(await session.diagnostics(main), []);

  const theme = await session.open("const größe = nothing\n", "thème.tween");
  const [error] = await session.diagnostics(main);
  assert.equal(error?.range.start.line, 1);
  assert.deepEqual(error.relatedInformation?.[0]?.location, { uri: theme.uri, range: rangeOf(theme, "nothing") });

  await session.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, {
    textDocument: { uri: theme.uri },
  });
  assert.deepEqual(await session.diagnostics(main), []);
  assert.deepEqual(await session.diagnostics(theme), []);

  session.save("thème.tween", "");
  await session.connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, {
    changes: [{ uri: theme.uri, type: lsp.FileChangeType.Changed }],
  });
  assert.deepEqual((await session.diagnostics(main))[0]?.range, rangeOf(main, "größe"));
});

test("an importer follows the disk unasked, as an import is made, changed and removed", async (context) => {
  const session = await Session.start(context);
  session.save("theme.tween", 'import "sizes.tween"\n');
  const main = await session.open('import "theme.tween"\ntimeline t { set scaleXY size }\n');
  assert.match((await session.diagnostics(main))[0]?.message ?? "", /no such file/);

  session.save("sizes.tween", "const size = 2\n");
  await session.untilPublished(main, (diagnostics) => diagnostics.length === 0);
  session.save("sizes.tween", "const wide = 2\n");
  await session.untilPublished(main, ([error]) => error?.message.includes("'size'") === true);
  rmSync(path.join(session.folder, "sizes.tween"));
  await session.untilPublished(main, ([error]) => error?.message.includes("no such file") === true);
});

test("completion offers what fits, in an unfinished file", async (context) => {
  const session = await Session.start(context);
  const document = await session.open(`ease 弾む = quadIn\ntimeline t {\n  ${wide} to alpha 1 over 1s `);
  const items = await session.connection.sendRequest(lsp.CompletionRequest.type, at(document, "1s ", "end"));
  const labels = (items as lsp.CompletionItem[]).map((item) => item.label);
  for (const label of ["弾む", "bounceOut", "after"]) assert.ok(labels.includes(label), label);
  assert.ok(!labels.includes("translateX"));
});

test("hover shows the declaration, and its comment as text", async (context) => {
  const session = await Session.start(context);
  const document = await session.open(`// How <b>*long*.\nconst 長さ = 0.5s\ntimeline t { ${wide} step 長さ }`);
  assert.deepEqual(await session.connection.sendRequest(lsp.HoverRequest.type, at(document, "さ")), {
    range: rangeOf(document, "長さ"),
    contents: { kind: "markdown", value: "```tween\nconst 長さ = 0.5s\n```\nHow \\<b\\>\\*long\\*." },
  });
  assert.equal(await session.connection.sendRequest(lsp.HoverRequest.type, at(document, "開")), null);
});

test("definitions are found in files on disk and in the standard library", async (context) => {
  const session = await Session.start(context);
  const other = session.save("ほか.tween", `\r\n${wide} timeline 開く { step 1s }`);
  const main = await session.open(`import "ほか.tween"\ntimeline t { ${wide} run 開く; set alpha 1 }`);
  const definition = async (piece: string): Promise<lsp.Location> =>
    (await session.connection.sendRequest(lsp.DefinitionRequest.type, at(main, piece))) as lsp.Location;
  assert.deepEqual(await definition("開く"), { uri: other.uri, range: rangeOf(other, "開く") });
  assert.equal((await definition("ほか")).uri, other.uri);

  const { uri, range } = await definition("alpha");
  const prelude = TextDocument.create(uri, "tween", 1, readFileSync(fileURLToPath(uri), "utf8"));
  assert.equal(prelude.getText({ start: { line: range.start.line, character: 0 }, end: range.end }), "property alpha");
});

test("the outline lists the declarations", async (context) => {
  const session = await Session.start(context);
  const document = await session.open(`import "std/ui"\nconst a = 1\n${wide} timeline 開く { step 1s }`);
  const { uri } = document;
  const symbols = await session.connection.sendRequest(lsp.DocumentSymbolRequest.type, { textDocument: { uri } });
  assert.deepEqual(symbols?.slice(1), [
    { name: "開く", kind: lsp.SymbolKind.Function, location: { uri, range: rangeOf(document, "開く") } },
  ]);
});

test("formatting covers the whole text, and leaves a syntax error alone", async (context) => {
  const session = await Session.start(context);
  const document = await session.open(`timeline  t{\r\nstep   1s\r\n}   ${wide}`);
  assert.equal(await session.formatted(document), `timeline t {\r\n  step 1s\r\n} ${wide}\r\n`);
  await session.edit(document, rangeOf(document, "1s"), "(");
  assert.equal(await session.formatted(document), document.getText());
});

test("half a surrogate pair does not lose an edit", async (context) => {
  const session = await Session.start(context);
  const document = await session.open("const  a = 1 // x");
  await session.edit(document, rangeOf(document, "x"), "\ud83c \\ud83c");
  assert.equal(await session.formatted(document), "const a = 1  // \uFFFD \\ud83c\n");
});

test("wrong requests get the protocol's errors, and the server goes on", async (context) => {
  const early = new Session(context);
  await assert.rejects(early.connection.sendRequest("shutdown"), { code: lsp.ErrorCodes.ServerNotInitialized });

  const { connection, exited } = await Session.start(context);
  await assert.rejects(connection.sendRequest("no/such"), { code: lsp.ErrorCodes.MethodNotFound });
  await assert.rejects(connection.sendRequest("textDocument/hover", {}), { code: lsp.ErrorCodes.InvalidParams });
  await connection.sendNotification("textDocument/didChange", { textDocument: { uri: "file:///unopened" } });
  assert.equal(await connection.sendRequest("shutdown"), null);
  await assert.rejects(connection.sendRequest("shutdown"), { code: lsp.ErrorCodes.InvalidRequest });
  await connection.sendNotification("exit");
  assert.deepEqual(await exited, [0, null]);
});

test("a position past the end stands for the end", async (context) => {
  const session = await Session.start(context);
  const document = await session.open("const a = 1\nconst b = a");
  const far = { line: 99, character: 99 };
  await session.edit(document, { start: far, end: far }, "+1");
  assert.equal(await session.formatted(document), "const a = 1\nconst b = a + 1\n");
});

test("bad JSON is answered, and broken framing ends the server with a message", () => {
  const run = (input: string): SpawnSyncReturns<string> => spawnSync(tweenc, ["lsp"], { input, encoding: "utf8" });
  assert.match(run("Content-Length: 1\r\n\r\n{").stdout, /"code":-32700/);
  for (const input of ["hello\r\n\r\n", "Content-Length: 99999999999999\r\n\r\n", "Content-Length: 9\r\n\r\n{}"]) {
    const { status, stderr } = run(input);
    assert.equal(status, 1);
    assert.match(stderr, /error: a message/);
  }
});
