// The module gives the native program's very results.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as web from "../../build/web/muster.mjs";
import { root } from "../bundling/places.mjs";
import { folderFor, muster } from "./support/native.mjs";

const files = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : null);
const json = (...options) => JSON.parse(muster([...options, "--format", "json"]));

const playable = ["rulesets", "examples", "tests/language"]
  .flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  )
  .filter((path) => path.endsWith(".rules") && !/^mod /m.test(String(files(path))))
  .map((path) => ({ path, rules: web.compile({ ruleset: path, files }) }))
  .filter(({ rules }) => rules.description.playable && rules.description.measures.length > 0);

test("the shipped scenarios are among those that are compared", () => {
  const paths = playable.map(({ path }) => path);
  assert.ok(paths.filter((path) => path.startsWith("rulesets/cwb/")).length >= 12);
  // A system is played through the examples that build on it.
  const read = playable.map(({ rules }) => rules.pack()).join();
  for (const name of readdirSync(join(root, "rulesets"), { recursive: true }))
    assert.ok(!name.endsWith(".rules") || read.includes(name), name);
});

for (const { path, rules } of playable) {
  test(`${path} has the same games and fractions`, () => {
    const games = json(
      "simulate",
      path,
      "--games",
      "500",
      "--seed",
      "1863",
      "--engine",
      "interpreter",
    );
    assert.deepEqual(rules.simulate({ games: 500, seed: 1863 }).data.measures, games.measures);
    assert.equal(String(rules.run({ seed: 7 })), muster(["run", path, "--seed", "7"]));

    const native = json("odds", path, "--fractions", "--max-states", "20000");
    const { measures, unsolved } = rules.odds({ fractions: true, maxStates: 20_000 }).data;
    assert.deepEqual(
      { measures, unsolved },
      { measures: native.measures, unsolved: native.unsolved },
    );
  });
}

const pines = "cwb/seven_pines";
const shot = "fired on: turn=5, side=Union, range=3";

test("a seed and a game's number can take 64 bits", () => {
  const [seed, firstGame] = [2n ** 64n - 1n, 2n ** 40n];
  const options = ["--games", "50", "--seed", String(seed), "--first-game", String(firstGame)];
  assert.equal(
    web.compile(pines).simulate({ games: 50, seed, firstGame }).toCsv(),
    muster(["simulate", pines, ...options, "--format", "csv"]),
  );
});

test("drawn outcomes are the same", () => {
  const native = json("simulate", "cwb/gettysburg", "--games", "500", "--method", "outcomes");
  const drawn = web.compile("cwb/gettysburg").simulate({ games: 500, method: "outcomes" });
  assert.deepEqual(drawn.data.measures, native.measures);
});

test("shards from both merge into one run", (context) => {
  const first = web.compile({ ruleset: pines, events: [shot] }).simulate({ games: 300 });
  const options = ["simulate", pines, "--event", shot, "--format", "json"];
  const second = muster([...options, "--games", "200", "--first-game", "301"]);
  const whole = muster([...options, "--games", "500"]);
  assert.equal(web.merge([first, second]).toJson(), whole);
  const cwd = folderFor(context);
  writeFileSync(join(cwd, "a.json"), first.toJson());
  writeFileSync(join(cwd, "b.json"), second);
  assert.equal(muster(["merge", "a.json", "b.json", "--format", "json"], { cwd }), whole);
});

test("each job writes what its command does", () => {
  const rules = web.compile(pines);
  const ask = "arrival of Magruder is at most 30";
  assert.equal(String(rules.ask(ask).odds()), muster(["odds", pines, "--ask", ask]));
  assert.deepEqual(rules.description, json("describe", pines));
  assert.equal(
    rules.sweep({ entry_capacity: [1, 2] }, { games: 200 }).toCsv(),
    muster([
      "simulate",
      pines,
      "--sweep",
      "entry_capacity=1,2",
      "--games",
      "200",
      "--format",
      "csv",
    ]),
  );
  assert.equal(
    String(rules.withValues({ "Magruder.stage": 2 }).diff()),
    muster(["diff", pines, "--set", "Magruder.stage=2"]),
  );
  assert.equal(
    String(rules.tune({ vary: { "Magruder.stage": "1..4" }, ask, target: "50%" })),
    muster(["tune", pines, "--vary", "Magruder.stage=1..4", "--ask", ask, "--target", "50%"]),
  );
  assert.equal(rules.report({ games: 1000 }), muster(["report", pines, "--games", "1000"]));
  assert.equal(
    String(rules.schedule({ seed: 1, side: "Union" })),
    muster(["schedule", pines, "--seed", "1", "--as", "Union"]),
  );
  assert.equal(web.newScenario("epic/reserves"), muster(["new", "--from", "epic/reserves"]));

  const [arnhem, goal] = ["examples/arnhem_reserves.rules", "last_arrival of Axis"];
  assert.deepEqual(
    web.compile({ ruleset: arnhem, files }).best({ side: "Axis", minimise: goal, fractions: true })
      .data,
    json("best", arnhem, "--side", "Axis", "--minimise", goal, "--fractions"),
  );
});

test("each game's results are those of --each-game", () => {
  const table = web.compile(pines).eachGame({ games: 40, firstGame: 5 });
  const lines = muster([
    "simulate",
    pines,
    "--games",
    "40",
    "--first-game",
    "5",
    "--each-game",
    "--format",
    "json",
  ]);
  const games = lines.trim().split("\n").map(JSON.parse);
  for (const { name } of table.columns)
    assert.deepEqual(
      table.values(name),
      games.map((game) => game[name]),
      name,
    );
});

test("every test in the shipped rulesets and the examples passes", () => {
  let passed = 0;
  for (const folder of ["rulesets", "examples"]) {
    for (const name of readdirSync(join(root, folder), { recursive: true })) {
      if (!name.endsWith(".rules")) continue;
      const { data } = web.runTests({ ruleset: join(folder, name), files });
      assert.equal(data.failed, 0, name);
      passed += data.passed;
    }
  }
  assert.match(
    muster(["test", "rulesets", "examples"]),
    new RegExp(`^${passed} passed, 0 failed`, "m"),
  );
});

test("the saved games of earlier releases open", () => {
  const pinned = (name) => readFileSync(join(root, "tests/promises", name), "utf8");
  assert.equal(web.loadGame(pinned("saved_game_with_a_leak.json")).isOver, false);
  const game = web.loadGame(pinned("saved_game.json"));
  while (!game.isOver) {
    if (game.question) game.answerByDefault();
    else game.advance("end");
  }
  assert.deepEqual(game.state(), JSON.parse(pinned("saved_game_at_its_end.json")));
});
