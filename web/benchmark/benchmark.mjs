// Measures the built page in Chromium against its aims. Name parts to run only those.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { gzipSync } from "node:zlib";

import { desktop, launch, pagePath, pageUrl, select } from "../test/support/browser.mjs";
import { program } from "../test/support/native.mjs";
import { measureLimits } from "./limits.mjs";

const REPEATS = 15;

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function report(what, figure, aim) {
  console.log(`${what.padEnd(58)} ${figure.padStart(12)}${aim ? `   aim ${aim}` : ""}`);
}

const ms = (time) => `${time.toFixed(0)} ms`;

function timeNative(...options) {
  const started = performance.now();
  execFileSync(program, options, { stdio: "ignore" });
  return performance.now() - started;
}

/** The page's own clock is used, so that the driver's delays do not count. */
function watchCharts() {
  window.drawn = [];
  let last;
  new MutationObserver(() => {
    const charts = [...document.querySelectorAll(".series path:not(.before)")];
    const now = charts.map((path) => path.getAttribute("d")).join();
    if (now === "" || now === last) return;
    last = now;
    const method = document.querySelector(".method").textContent;
    // Asking for a size makes the browser lay the page out, so only painting is left.
    document.body.getBoundingClientRect();
    window.drawn.push({ at: performance.now(), method });
  }).observe(document, { subtree: true, childList: true, attributes: true });
  for (const action of ["beforeinput", "change"])
    addEventListener(action, () => (window.acted = performance.now()), { capture: true });
}

async function open(browser, fragment) {
  const page = await browser.newPage(desktop);
  await page.addInitScript(watchCharts);
  await page.goto(`${pageUrl}#${fragment}`);
  await page.waitForFunction(() => window.drawn.length > 0, null, { polling: 100 });
  return page;
}

async function size() {
  const bytes = gzipSync(readFileSync(pagePath)).length;
  report("The page, gzipped", `${(bytes / 1e6).toFixed(2)} MB`, "2.5 MB");
}

/** Each time is in a browser of its own, which has nothing cached. */
async function opening() {
  for (const path of ["examples/the_ford", "rulesets/cwb/gettysburg"]) {
    const times = [];
    for (let repeat = 0; repeat < 5; repeat += 1) {
      const browser = await launch();
      const page = await open(browser, `library/${path}`);
      times.push(await page.evaluate(() => window.drawn[0].at));
      await browser.close();
    }
    report(`From opening ${path} to its odds`, ms(median(times)), "2000 ms");
  }
}

async function editing(browser) {
  const page = await open(browser, "library/rulesets/cwb/gettysburg");
  const [inPage, native] = [[], []];
  for (let repeat = 0; repeat < REPEATS; repeat += 1) {
    const row = (stage) => `| Meade      | ${stage}`;
    await select(page, row(3 - (repeat % 2)));
    await page.waitForTimeout(1000);
    native.push(timeNative("odds", "cwb/gettysburg"));
    const count = await page.evaluate(() => window.drawn.length);
    await page.keyboard.insertText(row(2 + (repeat % 2)));
    await page.waitForTimeout(500);
    await page.waitForFunction((before) => window.drawn.length > before, count);
    inPage.push(await page.evaluate((at) => window.drawn[at].at - window.acted, count));
  }
  await page.close();
  report("From an edit to Gettysburg to its new odds", ms(median(inPage)));
  report("  the first edit", ms(inPage[0]));
  report("  muster odds cwb/gettysburg", ms(median(native)));
  report("  the page's time over the command's", (median(inPage) / median(native)).toFixed(2), "2");
}

async function sampling(browser) {
  const page = await open(browser, "library/rulesets/cwb/gettysburg");
  await page.waitForTimeout(1000);
  await page.getByLabel("Entry capacity").fill("2");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached", timeout: 60_000 });
  const { acted, drawn } = await page.evaluate(() => ({
    acted: window.acted,
    drawn: window.drawn,
  }));
  await page.close();
  const samples = drawn.flatMap(({ at, method }) => {
    const games = /([\d,]+) games/.exec(method)?.[1].replaceAll(",", "");
    return games ? [{ time: at - acted, games: Number(games) }] : [];
  });
  const [first, last] = [samples[0], samples.at(-1)];
  report(`From entry_capacity=2 to a sample (${first.games} games)`, ms(first.time), "1000 ms");
  report(`  to the last of ${samples.length} samples (${last.games} games)`, ms(last.time));

  const { compile } = await import("../../build/web/muster.mjs");
  const rules = compile({ ruleset: "cwb/gettysburg", settings: { entry_capacity: 2 } });
  rules.simulate({ games: 30_000 });
  const started = performance.now();
  rules.simulate({ games: 100_000 });
  const alone = 100_000 / (performance.now() - started);
  const middle = samples[samples.length >> 2];
  const together = (last.games - middle.games) / (last.time - middle.time);
  report(
    `  games a second on ${availableParallelism()} cores, over one thread's`,
    (together / alone).toFixed(2),
  );
}

const parts = { size, opening, editing, sampling, limits: (browser) => measureLimits(browser) };
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(parts)) {
  if (!(name in parts)) throw new Error(`The parts are: ${Object.keys(parts).join(", ")}.`);
  const browser = parts[name].length > 0 ? await launch() : undefined;
  await parts[name](browser).finally(() => browser?.close());
}
