// Rules at the limits give the native program's results in a worker, with a fifth of its stack used up.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { output } from "../bundling/places.mjs";
import { launch } from "./support/browser.mjs";
import { extremes, filesOf } from "./support/extremes.mjs";
import { folderFor, muster, program } from "./support/native.mjs";

const browser = await launch();
after(() => browser.close());

/** This is the whole script of the worker. */
function serve() {
  /** Arguments take the same room however far the caller has been optimised. */
  const beneath = (words, work) => Reflect.apply(() => work(), null, new Array(words));

  function wordsInStack() {
    let words = 0;
    for (let step = 2 ** 20; step >= 1; step /= 2) {
      try {
        words = beneath(words + step, () => words + step);
      } catch {
        // It is less than that.
      }
    }
    return words;
  }

  self.onmessage = async ({ data: { moduleUrl, work, input } }) => {
    try {
      const web = await import(moduleUrl);
      await web.restart();
      const job = (0, eval)(`(${work})`);
      self.postMessage({ value: beneath(Math.floor(wordsInStack() / 5), () => job(web, input)) });
    } catch (error) {
      self.postMessage({ failure: String(error) });
    }
  };
}

async function startWorker() {
  const page = await browser.newPage();
  await page.evaluate(
    ([script, module]) => {
      const urlOf = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
      window.worker = new Worker(urlOf(script));
      window.moduleUrl = urlOf(module);
    },
    [`(${serve})()`, readFileSync(join(output, "muster.mjs"), "utf8")],
  );
  return page;
}

const page = await startWorker();

/** Gives what `work(module, input)` does there. */
async function inWorker(work, input) {
  const { value, failure } = await page.evaluate(
    (request) =>
      new Promise((resolve) => {
        window.worker.onmessage = ({ data }) => resolve(data);
        window.worker.postMessage({ ...request, moduleUrl: window.moduleUrl });
      }),
    { work: String(work), input },
  );
  assert.equal(failure, undefined);
  return value;
}

function folderWith(context, files) {
  const folder = folderFor(context);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

function refusalOf(web, files) {
  try {
    web.compile({ ruleset: "a.rules", files });
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

function resultsOf(web, files) {
  const rules = web.compile({ ruleset: "a.rules", files });
  const { measures, unsolved } = rules.odds({ fractions: true, maxStates: 20_000 }).data;
  const umpire = new web.Umpire(rules.start({ seed: 1 }));
  umpire.press({ sort: "line", line: "" });
  return {
    odds: { measures, unsolved },
    games: rules.simulate({ games: 64 }).data.measures,
    account: String(rules.run({ seed: 7 })),
    hasUmpired: umpire.panel.turn > 0,
  };
}

for (const extreme of extremes.filter(({ isSlow }) => !isSlow)) {
  test(extreme.name, async (context) => {
    const files = filesOf(extreme);
    const cwd = folderWith(context, files);
    if (extreme.refusal) {
      const { stderr } = spawnSync(program, ["check", "a.rules"], { cwd, encoding: "utf8" });
      assert.ok(stderr.includes(extreme.refusal), stderr);
      assert.equal(await inWorker(refusalOf, files), `BadRules: ${stderr.trim()}`);
      return;
    }
    const json = (job, ...options) =>
      JSON.parse(muster([job, "a.rules", ...options, "--format", "json"], { cwd }));
    const results = await inWorker(resultsOf, files);
    const { measures, unsolved } = json("odds", "--fractions", "--max-states", "20000");
    assert.deepEqual(results, {
      odds: { measures, unsolved },
      games: json("simulate", "--games", "64", "--engine", "interpreter").measures,
      account: muster(["run", "a.rules", "--seed", "7"], { cwd }),
      hasUmpired: true,
    });
  });
}

test("the deepest rules can be tested, tidied and edited", async () => {
  const text = extremes.find(({ name }) => name === "397 events").text();
  const { tested, isTidyTwice, problems, hover } = await inWorker((web, rules) => {
    const server = new web.LanguageServer();
    const send = (method, params, id) =>
      server.receive(JSON.stringify({ jsonrpc: "2.0", method, params, id })).map(JSON.parse);
    const uri = "file:///a.rules";
    const throwing = `${"highest of ".repeat(17)}3d6`;
    send("initialize", { capabilities: {} }, 1);
    const opened = send("textDocument/didOpen", {
      textDocument: { uri, version: 1, text: `define best = ${throwing}\n${rules}` },
    });
    const position = { line: 0, character: 15 };
    const hovered = send("textDocument/hover", { textDocument: { uri }, position }, 2);
    const tidy = web.formatRules({ text: rules });
    return {
      tested: String(web.runTests({ text: rules })),
      isTidyTwice: web.formatRules({ text: tidy }) === tidy,
      problems: [...opened, ...hovered].flatMap(({ params }) => params?.diagnostics ?? []),
      hover: hovered.at(-1).result.contents.value,
    };
  }, text);
  assert.match(tested, /1 passed/);
  assert.ok(isTidyTwice);
  assert.deepEqual(
    problems.filter(({ severity }) => severity === 1),
    [],
  );
  assert.match(hover, /from 1 to 6/);
});

test("the solver gives up at the very same size of fraction", async (context) => {
  const text = extremes.find(({ name }) => name.startsWith("fractions")).text();
  const cwd = folderWith(context, { "a.rules": text });
  const fewest = await inWorker((web, rules) => {
    const compiled = web.compile({ text: rules });
    let tooFew = 0;
    for (let step = 2 ** 12; step >= 1; step /= 2) {
      const { unsolved } = compiled.odds({ fractions: true, maxStates: tooFew + step }).data;
      if (unsolved.length > 0) tooFew += step;
    }
    return tooFew + 1;
  }, text);
  const unsolvedWith = (states) => {
    const options = ["--fractions", "--format", "json", "--max-states", String(states)];
    return JSON.parse(muster(["odds", "a.rules", ...options], { cwd })).unsolved.length;
  };
  assert.deepEqual([unsolvedWith(fewest - 1), unsolvedWith(fewest)], [1, 0]);
});
