import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "./client.mjs";

const base = "file:///club%20night/base.rules";
const mod = "file:///club%20night/mod.rules";
const rules = `play 3 turns
table weather, rolling 2d6
  | roll | rain |
  | 2-7 | yes |
  | 8-12 | no |
track wet = no
rule skies { wet = roll on weather }
rule luck { wet = 2d6 + 1 > 7 }
`;

function serving(title, body) {
  test(title, async () => {
    const editor = await connect();
    try {
      assert.deepEqual(await editor.open(base, rules), []);
      await body(editor);
    } finally {
      assert.equal(await editor.close(), 0);
    }
  });
}

const sound = `${rules}# mended\n`;

serving("diagnostics follow the unsaved text, with columns in UTF-16", async (editor) => {
  const [only, ...rest] = await editor.edit(base, `${rules}rule r { tell everyone "🎲 {wett}" }\n`);
  assert.deepEqual(rest, []);
  assert.equal(only.code, "unknown-name");
  assert.deepEqual(only.range, { start: { line: 8, character: 28 }, end: { line: 8, character: 32 } });
  assert.deepEqual(await editor.edit(base, sound), []);
});

serving("an edit to a ruleset checks its open mods again", async (editor) => {
  assert.deepEqual(await editor.open(mod, 'mod "Dry" for "base"\nmeasure soaked = wet\n'), []);
  const rechecked = editor.next(mod);
  await editor.edit(base, rules.replaceAll("wet", "damp"));
  assert.deepEqual((await rechecked).map((each) => each.code), ["unknown-name"]);
});

serving("a name in a mod leads to its ruleset", async (editor) => {
  await editor.open(mod, 'mod "Dry" for "base"\nmeasure soaked = wet\n');
  const [place] = await editor.ask("definition", mod, 1, 18);
  assert.equal(place.uri, base);
  assert.deepEqual(place.range.start, { line: 5, character: 6 });
});

serving("completion works in a line that is half typed", async (editor) => {
  await editor.edit(base, `${rules}rule again { wet = roll on \n`);
  const offered = await editor.ask("completion", base, 8, 27);
  assert.deepEqual(offered.map((each) => each.label), ["weather"]);
});

serving("hovering gives the chance of a cell, and of dice", async (editor) => {
  assert.match((await editor.ask("hover", base, 3, 5)).contents.value, /58\.3%/);
  assert.match((await editor.ask("hover", base, 7, 19)).contents.value, /16\.7%/);
  assert.equal(await editor.ask("hover", base, 0, 1), null);
});

serving("hovering takes in the whole of a throw that keeps, re-rolls or explodes", async (editor) => {
  const line = "rule r { let x = highest 3 of 4d6 + d6 rerolling 1 once + d6 exploding up to 2 times + 2d6 }";
  await editor.open(mod, `${line}\n`);
  const at = async (word) => (await editor.ask("hover", mod, 0, line.indexOf(word))).contents.value;
  assert.match(await at("4d6"), /^`highest 3 of 4d6`: from 3 to 18, with a mean of 12\.24/);
  assert.match(await at("rerolling"), /^`d6 rerolling 1 once`.*3\.917/);
  assert.match(await at("times"), /^`d6 exploding up to 2 times`: from 1 to 18.*4\.181/);
  assert.match(await at("2d6"), /^`2d6`/);
});

serving("the outline lists what the file declares", async (editor) => {
  const names = (await editor.ask("documentSymbol", base)).map((each) => each.name);
  assert.deepEqual(names.slice(-4), ["weather", "wet", "skies", "luck"]);
});

serving("formatting aligns a table, and leaves a faulty file alone", async (editor) => {
  const [edit] = await editor.ask("formatting", base);
  assert.ok(edit.newText.includes("  | 2-7  | yes  |\n"));
  await editor.edit(base, `${rules}measure m = oops\n`);
  assert.deepEqual(await editor.ask("formatting", base), []);
});

serving("an unknown request is refused, and the server goes on", async (editor) => {
  await assert.rejects(editor.ask("rename", base), { code: -32601 });
  assert.deepEqual(await editor.edit(base, sound), []);
});
