// A visit to the page for each test, which fails if the page throws or tries to connect.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";

import { button, desktop, launch, pageUrl } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

/** Each has a profile of its own. */
export async function visit(test, fragment = "", { url = pageUrl, prepare, ...device } = desktop) {
  const context = await browser.newContext({ ...desktop, ...device });
  context.setDefaultTimeout(Number(process.env.MUSTER_PATIENCE ?? 60) * 1000);
  const troubles = [];
  context.on("weberror", (error) => troubles.push(error.error().stack));
  context.on("request", (request) => {
    if (!/^(blob|data):/.test(request.url()) && !request.url().startsWith(url))
      troubles.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  if (prepare) await context.addInitScript(prepare);
  const page = await context.newPage();
  await page.goto(`${url}#${fragment}`);
  return page;
}

/** Waits until the page has the text. */
export function sees(within, text) {
  return within.getByText(text).filter({ visible: true }).first().waitFor();
}

export function rowOf(within, name) {
  const page = within.page?.() ?? within;
  return within.getByRole("row").filter({ has: page.getByRole("rowheader", { name }) });
}

export function goTo(page, name) {
  return page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
}

/** Presses a button, and gives the file that it saves. */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function chooseFiles(page, name, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, name).click(),
  ]);
  await chooser.setFiles(
    Object.entries(files).map(([file, contents]) => ({
      name: file,
      mimeType: "text/plain",
      buffer: Buffer.from(contents),
    })),
  );
}

export async function startGame(page, { seed = "1", ownDice = false, seat } = {}) {
  await page.locator(".write").waitFor();
  await goTo(page, "Play");
  if (seat) await page.getByLabel("The phone is for").selectOption({ label: seat });
  await page.getByLabel("We roll our own dice").setChecked(ownDice);
  await page.getByText("Repeat a game’s dice").click();
  await page.getByLabel("Seed").fill(seed);
  await button(page, "Start the game").click();
  await page.locator(".game").waitFor();
}

/** Presses a button of the umpire's, and waits for its answer. */
export async function press(page, name) {
  await button(page, name).click();
  await page.locator(".sitting[aria-busy=true]").waitFor({ state: "detached" });
}

export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const dropped = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) dropped.items.add(new File([text], name));
    return dropped;
  }, files);
  await page.locator("main, .cm-content").last().dispatchEvent("drop", { dataTransfer });
}
