// Runs the TextMate grammar on the tokeniser that VS Code itself uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const grammarPath = "syntaxes/tween.tmLanguage.json";
const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
    createOnigString: (text: string) => new OnigString(text),
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(grammarPath, "utf8"), grammarPath)),
});

/** Requires that each piece of the source is one token with the given innermost scope. */
async function expectScopes(source: string, expected: Record<string, string>): Promise<void> {
  const grammar = await registry.loadGrammar("source.tween");
  assert.ok(grammar);
  const found = new Map<string, string | undefined>();
  let state = INITIAL;
  for (const line of source.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) found.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1));
    state = ruleStack;
  }
  for (const [piece, scope] of Object.entries(expected)) assert.equal(found.get(piece), `${scope}.tween`, piece);
}

test("a statement shows its keyword, property, numbers, clauses and ease", () =>
  expectScopes("timeline t { to Color.a .5 over 300ms quadInOut; set tint #f00 } // done", {
    to: "keyword.control",
    "Color.a": "variable.other.property",
    ".5": "constant.numeric",
    over: "keyword.other.clause",
    ms: "keyword.other.unit",
    quadInOut: "support.constant.ease",
    set: "keyword.control",
    "#f00": "constant.other.color",
    "// done": "comment.line.double-slash",
  }));

test("an overlay and a spring show as any other statement and clause", () =>
  expectScopes("timeline t { overlay to alpha random(0, index) with spring(1s) velocity 2; takeOver }", {
    overlay: "keyword.control",
    to: "keyword.control",
    alpha: "variable.other.property",
    random: "support.function",
    with: "keyword.other.clause",
    velocity: "keyword.other.clause",
    takeOver: "keyword.control",
  }));

test("declarations show their names and types", () =>
  expectScopes('import "std/ui"\nextern ease wobble\ntimeline open(\n  step: vec2 = min(1, 2)) {}', {
    import: "keyword.control.import",
    '"std/ui"': "string.quoted.double",
    extern: "storage.modifier",
    wobble: "variable.other.constant",
    open: "entity.name.function",
    step: "variable.parameter",
    vec2: "support.type",
    min: "support.function",
  }));

test("a keyword is a plain name where the language allows one", () =>
  expectScopes("timeline run {\n  emit loop\n  to alpha overshoot\n}\ncomponent C {\n  step\n}", {
    run: "entity.name.function",
    loop: "entity.name.tag",
    overshoot: "variable.other",
    step: "variable.other.member",
  }));

test("names may use any script", () =>
  expectScopes("timeline 開く { to alpha größe2 }", { 開く: "entity.name.function", größe2: "variable.other" }));

test("a block comment spans lines", () =>
  expectScopes("/*\nto alpha 1\n*/ step", { "to alpha 1": "comment.block", step: "keyword.control" }));
