// Opens rules at the limits in the page, as a stranger's link would.
import { desktop, fragmentFor, pageUrl } from "../test/support/browser.mjs";
import { extremes, filesOf } from "../test/support/extremes.mjs";

/** Longer than this with neither odds nor a message is a hang. */
const PATIENCE_MS = 120_000;
/** The editor and better figures come after the first odds, and can freeze the page too. */
const AFTERWARDS_MS = 1500;

function watchFreezes() {
  window.longestFreeze = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries())
      window.longestFreeze = Math.max(window.longestFreeze, duration);
  }).observe({ type: "longtask" });
}

function outcomeShown() {
  const failure = document.querySelector(".odds .failure")?.textContent;
  const method = document.querySelector(".odds .method")?.textContent;
  return (failure ?? method) && { at: performance.now(), failure, method };
}

async function open(browser, extreme) {
  const files = Object.entries(filesOf(extreme)).map(([name, text]) => ({ name, text }));
  const page = await browser.newPage(desktop);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  try {
    await page.addInitScript(watchFreezes);
    await page.goto(`${pageUrl}#${fragmentFor({ files, main: "a.rules" })}`);
    const first = await page.waitForFunction(outcomeShown, null, {
      polling: 100,
      timeout: PATIENCE_MS,
    });
    const { at } = await first.jsonValue();
    await page.waitForTimeout(AFTERWARDS_MS);
    const { failure, method } = await page.evaluate(outcomeShown);
    const isAsExpected = extreme.refusal ? failure?.includes(extreme.refusal) : !failure;
    if (!isAsExpected || errors.length > 0)
      throw new Error(errors[0] ?? failure ?? "it was accepted");
    const freeze = await page.evaluate(() => window.longestFreeze);
    return { seconds: at / 1000, outcome: failure ? "refused" : method, freeze };
  } finally {
    await page.close();
  }
}

/** Prints a line for each, and then throws if any has crashed or hung. */
export async function measureLimits(browser, chosen = extremes) {
  const failed = [];
  for (const extreme of chosen) {
    const name = extreme.name.padEnd(46);
    try {
      const { seconds, outcome, freeze } = await open(browser, extreme);
      const time = `${seconds.toFixed(1).padStart(5)} s`;
      console.log(`${name} ${time}  ${outcome.padEnd(28)} longest freeze ${freeze.toFixed(0)} ms`);
    } catch (error) {
      console.log(`${name} FAILED: ${error.message.split("\n")[0]}`);
      failed.push(extreme.name);
    }
  }
  if (failed.length > 0) throw new Error(`The page failed on: ${failed.join("; ")}.`);
}
