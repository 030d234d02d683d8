// Drives the built page in Chromium, for the tests and the benchmark.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";

import { chromium } from "playwright-core";

import { output } from "../../bundling/places.mjs";

export const pagePath = join(output, "index.html");
export const pageUrl = pathToFileURL(pagePath).href;

export const desktop = { viewport: { width: 1360, height: 860 } };
export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export function launch() {
  const found = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.MUSTER_CHROMIUM ?? found() });
}

/** A link's fragment, made as docs/browser.md says and not by the page. */
export function fragmentFor(scenario) {
  const whole =
    typeof scenario === "string"
      ? { files: [{ name: "a.rules", text: scenario }], main: "a.rules" }
      : scenario;
  return `share=1.${deflateSync(JSON.stringify(whole)).toString("base64url")}`;
}

export function button(within, name) {
  return within.getByRole("button", { name, exact: typeof name === "string" });
}

export function chooseTab(page, name) {
  return page.getByRole("tab", { name, exact: true }).click();
}

/** CodeMirror draws only the lines in sight, so the text has to come from its state. */
export function editorText(page) {
  return page
    .locator(".cm-content")
    .evaluate((content) => content.cmTile.view.state.doc.toString());
}

/** Selects the first place that has the text. */
export function select(page, text) {
  return page.locator(".cm-content").evaluate((content, wanted) => {
    const { view } = content.cmTile;
    const anchor = view.state.doc.toString().indexOf(wanted);
    if (anchor < 0) throw new Error(`The editor has no '${wanted}'.`);
    view.dispatch({ selection: { anchor, head: anchor + wanted.length }, scrollIntoView: true });
    view.focus();
  }, text);
}

export async function retype(page, old, text) {
  await select(page, old);
  await page.keyboard.insertText(text);
}
