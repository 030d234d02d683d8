import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { URL } from "node:url";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url));

test("an inch mark opens no text, and a # in a cell no comment", async () => {
  await oniguruma.loadWASM(read("../node_modules/vscode-oniguruma/release/onig.wasm"));
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(read("../muster.tmLanguage.json")),
  }).loadGrammar("source.muster");
  const scopes = (line) => grammar.tokenizeLine(line).tokens.flatMap((token) => token.scopes).join(" ");
  assert.match(scopes('rule r { tell everyone "Go" } # why'), /storage.*entity.*keyword.*string.*comment/);
  assert.match(scopes("2d6 rerolling 1"), /numeric.*keyword.*numeric/);
  assert.doesNotMatch(scopes('define reach = 4" + 6"'), /string/);
  assert.doesNotMatch(scopes("  | Turn #1 | 4+ |"), /comment/);
});
