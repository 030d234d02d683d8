// Getting things out of the page: as files, or on paper.
import { strToU8, zipSync } from "fflate";

import { scenarioTitle, type Scenario } from "./scenario.js";

/** In an archive, it has the rest of the scenario as a link does. */
export const MANIFEST = "muster-scenario.json";

/** A title as the start of a file's name. */
export function stemOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["scenario"];
  return words.join("_").slice(0, 60);
}

export function download(name: string, contents: BlobPart): void {
  // With any other type, a browser may add its own ending, or show the file in place of saving it.
  const url = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(url);
  }, 60_000);
}

export function downloadRules(scenario: Scenario): void {
  const [only, second] = scenario.files;
  if (only && !second) {
    download(only.name.replace(/.*\//, ""), only.text);
    return;
  }
  const { files, ...rest } = scenario;
  const all = [...files, { name: MANIFEST, text: JSON.stringify(rest, null, 2) }];
  const archive = zipSync(Object.fromEntries(all.map(({ name, text }) => [name, strToU8(text)])));
  download(`${stemOf(scenarioTitle(scenario))}.zip`, archive.slice());
}

export function printPage(html: string): void {
  document.querySelector("iframe.printed")?.remove();
  const frame = Object.assign(document.createElement("iframe"), {
    className: "printed",
    title: "For printing",
  });
  frame.setAttribute("sandbox", "allow-modals allow-same-origin");
  frame.srcdoc = html;
  frame.onload = () => frame.contentWindow?.print();
  document.body.append(frame);
}

export function printRules(scenario: Scenario): void {
  const page = document.implementation.createHTMLDocument(scenarioTitle(scenario));
  const add = (tag: string, textContent: string): void => {
    page.body.append(Object.assign(page.createElement(tag), { textContent }));
  };
  add(
    "style",
    "h1, h2 { font-family: Georgia, serif } pre { font-size: 9pt; white-space: pre-wrap }",
  );
  add("h1", scenarioTitle(scenario));
  for (const { name, text } of scenario.files) {
    add("h2", name);
    add("pre", text);
  }
  printPage(`<!doctype html>${page.documentElement.outerHTML}`);
}
