// The texts that the page has at hand.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { root } from "./places.mjs";

function textsIn(folder, ending) {
  const names = readdirSync(join(root, folder), { recursive: true }).sort();
  return names
    .filter((name) => name.endsWith(ending))
    .map((name) => [name, readFileSync(join(root, folder, name), "utf8")]);
}

/** By their paths in the project. */
export function shippedFiles() {
  return Object.fromEntries(
    ["rulesets", "examples"].flatMap((folder) =>
      textsIn(folder, ".rules").map(([name, text]) => [`${folder}/${name}`, text]),
    ),
  );
}

/** The pages in the order of the README's contents. */
export function manual() {
  const texts = new Map(textsIn("docs", ".md"));
  const contents = readFileSync(join(root, "README.md"), "utf8").split("## The manual")[1];
  return [...contents.matchAll(/\[([^\]]+)\]\(docs\/(\w+)\.md\)/g)].map(([, title, name]) => ({
    name,
    title,
    text: texts.get(`${name}.md`),
  }));
}
