// What the module does at its own edges: arguments, callbacks, errors and installing.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as muster from "../../build/web/muster.mjs";
import { output, root, web } from "../bundling/places.mjs";
import { folderFor } from "./support/native.mjs";

const { BadInput, BadRules, Cancelled, compile, Fault } = muster;

const ford = {
  ruleset: "ford.rules",
  text: readFileSync(join(root, "examples/the_ford.rules"), "utf8"),
};
const guessing = `sides Red, Blue
play 2 turns
fact windy = no
each side has plan: one of (hold, attack) = hold, known only to this side
rule planning in setup {
  for player in Side { player.plan = player secretly chooses plan from one of (hold, attack) }
}
policy plan: first
track total: number = 0
rule throwing { total += 2d6 }
measure total = total
measure red_attacks = Red.plan is attack`;

test("an error has its position, in characters", () => {
  assert.throws(
    () => compile({ ruleset: "a", text: 'ruleset "Éylau"\ntrack é = nothing_at_all' }),
    (error) => {
      const [{ file, line, column, code }] = error.diagnostics;
      assert.deepEqual([file, line, column, code], ["a.rules", 2, 11, "unknown-name"]);
      return error instanceof BadRules;
    },
  );
});

test("arguments that C would wrap or cut are refused", () => {
  const rules = compile(ford);
  for (const options of [
    { seed: -1 },
    { seed: 2 ** 53 },
    { seed: 2n ** 64n },
    { games: 1.5 },
    { games: 0 },
    { method: "guess" },
  ])
    assert.throws(() => rules.simulate(options), BadInput);
  assert.throws(() => compile({ text: "play 1 turn\0 and more" }), /zero byte/);
  assert.throws(() => rules.sweep({ mud: ["a,b"] }), /several values/);
  assert.throws(() => compile({ ruleset: "constructor.rules", files: {} }), BadRules);
});

test("a callback can stop the work, or throw through it", () => {
  const rules = compile("cwb/gettysburg");
  const stopped = rules.simulate({ games: 10 ** 9, progress: (done) => done === 0 }).data;
  assert.ok(stopped.interrupted && stopped.games > 0 && stopped.games < 10 ** 9);
  assert.throws(
    () => rules.withValues({ entry_capacity: 1 }).odds({ progress: () => false }),
    Cancelled,
  );
  const own = new Error("mine");
  const fail = () => {
    throw own;
  };
  assert.throws(() => rules.simulate({ games: 10 ** 9, progress: fail }), own);
  assert.throws(() => compile({ ruleset: "a.rules", files: fail }), own);
  assert.equal(compile({ asks: "d6 is 6" }).odds().chance().toFixed(4), "0.1667");
});

test("a handle that is closed, or older than a restart, is refused", async () => {
  const [closed, old] = [compile(ford), compile(ford)];
  closed.close();
  closed.close();
  assert.throws(() => closed.odds(), /closed/);
  await muster.restart();
  assert.throws(() => old.odds(), /restart/);
  assert.equal(compile(ford).odds().chances("arrival", "9th Lancers").get(1), 0.5);
});

test("a callback cannot pull its own handle from under the work", () => {
  const rules = compile("cwb/gettysburg");
  const game = rules.start();
  const meddle = (done) => {
    rules.close();
    compile(ford).close();
    return done < 3000;
  };
  assert.ok(rules.simulate({ games: 10 ** 9, progress: meddle }).data.games >= 3000);
  assert.throws(() => rules.odds(), /closed/);
  assert.throws(
    () => game.simulate({ games: 10 ** 9, progress: () => game.advance() }),
    /own callback/,
  );
});

test("a language server has files of its own", () => {
  const messagesWith = (server, files) => {
    server.setFiles(files);
    const send = (method, params, id) => server.receive(JSON.stringify({ method, params, id }));
    send("initialize", {}, 1);
    const textDocument = { uri: "file:///a/b.rules", text: 'ruleset "B" extends "ford"' };
    return JSON.parse(send("textDocument/didOpen", { textDocument })[0]).params.diagnostics;
  };
  const [first, second] = [new muster.LanguageServer(), new muster.LanguageServer()];
  assert.deepEqual(messagesWith(first, { "/a/ford.rules": ford.text }), []);
  assert.equal(messagesWith(second, {})[0].code, "missing-file");
  assert.equal(messagesWith(first, {})[0].code, "missing-file");
  assert.ok(compile({ ruleset: "./ford.rules", files: { "./ford.rules": ford.text } }));
});

test("a roster can be bytes as Excel saves them", () => {
  const utf16 = Buffer.from("\uFEFFside\tname\tspeed\r\nBlue\tChevau-légers\t40cm\r\n", "utf16le");
  const latin = Buffer.from("side;name;speed\r\nBlue;Chevau-légers;40cm\r\n", "latin1");
  for (const bytes of [utf16, latin]) {
    const rules = compile({ ...ford, files: { "a.csv": bytes }, rosters: { Unit: "a.csv" } });
    assert.equal(rules.odds().chances("arrival", "Chevau-légers").get(1), 0.5);
    assert.match(muster.readText("a.csv", bytes), /Chevau-légers/);
  }
  assert.throws(() => muster.readText("a.xlsx", Buffer.from("PK\x03\x04....")), /'a.xlsx' is a/);
  assert.throws(() => muster.readText("a.bin", Buffer.from([1, 2, 0, 0xff, 0])), /is not text/);
});

test("a query answers its good rows, and says why the others are bad", () => {
  const rules = compile("cwb/staged_reinforcements");
  const answers = rules.query("stage_roll.with_roll", {
    stage: [1, "4", "four", 9],
    roll: Float64Array.of(9, 12, 7, 7),
  });
  assert.deepEqual(answers.values(), ["nearer", "nearer", null, null]);
  assert.deepEqual([...answers.problems.keys()].sort(), [2, 3]);
  assert.match(answers.problems.get(2), /four/);
  const rolled = rules.query("stage_roll", { stage: 1 }, { rows: 3, seed: 5 }).values();
  assert.match(
    rules.explain("stage_roll", { stage: 1 }, 2, { rows: 3, seed: 5 })[0],
    new RegExp(`${rolled[2]}$`),
  );
  assert.throws(() => rules.query("stage_rol"), /stage_roll/);
  assert.throws(() => rules.query("stage_roll.with_roll", { stage: [1], roll: [2, 3] }), /lengths/);
});

test("a game is stepped, read, looked ahead from and saved", () => {
  const game = compile({ text: guessing }).start({ playersRoll: true });
  game.setFact("windy", true);
  game.advance();
  assert.deepEqual(
    [game.question.side, game.question.isSecret, game.question.suggestion],
    ["Red", true, "hold"],
  );
  assert.equal(game.best({ side: "Red", maximise: "red_attacks" }).data.value, 1);
  game.answer("attack");
  game.answerOption(0);
  assert.deepEqual(game.read("Red.plan", "Red"), {
    sight: "plain",
    value: "attack",
    text: "attack",
  });
  assert.equal(game.read("Red.plan", "Blue").sight, "hidden");
  assert.ok(game.news("Red").some(({ text, isSecret }) => isSecret && text.includes("attack")));
  assert.deepEqual(game.news("Red"), []);
  assert.doesNotMatch(JSON.stringify(game.journal("Blue")), /attack/);

  game.advance("turn");
  assert.equal(game.question.source, "2d6");
  assert.throws(() => game.answer(13), BadInput);
  game.answer("6+6");
  assert.equal(game.read("total").value, 12);
  assert.equal(game.odds({ viewer: "Blue" }).data.withheld[0].name, "red_attacks");
  assert.equal(game.odds({ asks: "total is 24" }).chance().toFixed(5), (1 / 36).toFixed(5));
  assert.equal(game.simulate({ games: 10 }).chance("red_attacks"), 1);

  const copy = muster.loadGame(game.clone().save());
  game.overrule("total", 3);
  assert.deepEqual(
    [copy.read("total").value, copy.read("windy").value, copy.position.turn],
    [12, true, 2],
  );
  game.undo();
  assert.equal(game.read("total").value, 12);
});

test("rules that stop a game are a fault", () => {
  const text = "play 2 turns\ntrack n: 0 to 1 = 0\nrule up { n += 1 }\nmeasure n = n";
  assert.throws(() => compile({ text }).odds(), Fault);
  assert.equal(compile({ text }).run().diagnostics[0].line, 3);
});

test("an umpire's panels do not depend on another side's secret", () => {
  const panelsIfRedTakes = (option) => {
    const umpire = new muster.Umpire(compile({ text: guessing }).start());
    const seen = { Red: [], Blue: [], null: [] };
    while (!umpire.panel.over) {
      const { prompt, viewer } = umpire.panel;
      seen[viewer].push([umpire.panel, umpire.log()]);
      if (prompt.sort === "hand_over")
        assert.throws(() => umpire.press({ sort: "option", option }), /something else/);
      if (prompt.sort === "choice")
        umpire.press({ sort: "option", option: viewer === "Red" ? option : 0 });
      else umpire.press({ sort: "line", line: "" });
    }
    return seen;
  };
  const [holds, attacks] = [0, 1].map(panelsIfRedTakes);
  assert.notDeepEqual(holds.Red, attacks.Red);
  assert.ok(holds.Blue.length > 0);
  assert.deepEqual([holds.Blue, holds.null], [attacks.Blue, attacks.null]);
});

test("a button cannot be taken for a command, whatever the rules call things", () => {
  const text =
    "play 2 turns\ntrack n: number = 0\nevent undo\nevent show trial\nrule a when undo { n += 1 }\nrule b when show trial { n += 10 }";
  const umpire = new muster.Umpire(compile({ text }).start());
  umpire.press({ sort: "line", line: "step" });
  for (const name of ["undo", "show trial"]) umpire.press({ sort: "event", name, values: {} });
  assert.equal(umpire.panel.position[0].values[0].text, "11");
  umpire.press({ sort: "ruling", path: "n", value: "many" });
  assert.equal(umpire.panel.notes[0].sort, "refusal");
  assert.throws(() => umpire.press({ sort: "option", option: "first" }), BadInput);
});

test("a pasted table is lined up, and other text is not", () => {
  const lined = "  | roll | result |\n  | 1-3  | é      |\n";
  for (const text of ["roll\tresult\r\n1-3\té\r\n", "|roll|result|\n\n|1-3|é|"])
    assert.equal(muster.alignTable(text), lined);
  assert.equal(
    muster.alignTable("\t1\t2\nfast\t4+\t"),
    "  |      | 1  | 2 |\n  | fast | 4+ |   |\n",
  );
  for (const text of ["", "rule r {\n\tn += 1\n}", "a\tb\nplay 2 turns"])
    assert.equal(muster.alignTable(text), null);
});

test("it still has every name that has been released", () => {
  const pinned = readFileSync(join(root, "tests/promises/javascript_names.txt"), "utf8");
  const missing = pinned
    .trim()
    .split("\n")
    .filter((line) => {
      const [name, member] = line.split(".");
      return member ? !(member in (muster[name]?.prototype ?? {})) : !(name in muster);
    });
  assert.deepEqual(missing, []);
});

test("it installs from its package, runs the manual's examples and has types", (context) => {
  const cwd = folderFor(context);
  const run = (program, ...options) => execFileSync(program, options, { cwd, encoding: "utf8" });
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  const archive = run("npm", "pack", "--silent", output).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${archive}`);

  const examples = [
    ...readFileSync(join(root, "docs/javascript.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms),
  ];
  assert.ok(examples.length > 0);
  for (const [, example] of examples) {
    writeFileSync(join(cwd, "example.js"), example);
    const expected = [...example.matchAll(/; \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    assert.equal(run("node", "example.js"), expected.join(""));
  }

  const typed = [
    'import { compile, type Results } from "muster-rules";',
    'const results: Results = compile("cwb/gettysburg").simulate({ games: 10n });',
    "const wrong: string = results.chance();",
  ];
  writeFileSync(join(cwd, "typed.ts"), typed.join("\n"));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022", "typed.ts"];
  const { stdout } = spawnSync(join(web, "node_modules/.bin/tsc"), options, {
    cwd,
    encoding: "utf8",
  });
  assert.match(stdout, /^typed\.ts\(3,7\): error TS2322[^\n]*\n$/);
});
