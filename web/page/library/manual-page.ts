// A page of the manual as HTML. Its text is the project's own, and no user's.
import pages from "#manual";
import { Marked } from "marked";

import { spansOf } from "../editor/highlighting.js";
import { isMod, scenarioOf, type Scenario } from "../keeping/scenario.js";
import { shippedScenario } from "./catalogue.js";

function element(tag: string, properties: object, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function coloured(line: string): (Node | string)[] {
  let end = 0;
  const parts = spansOf(line).flatMap(({ from, to, sort }) => [
    line.slice(end, from),
    element("span", { className: `syntax-${sort}` }, line.slice(from, (end = to))),
  ]);
  return [...parts, `${line.slice(end)}\n`];
}

/** Where a link between the project's files leads within the page, if it does. */
function routeOf(href: string, page: string): string | undefined {
  const [file = "", anchor = ""] = href.split("#");
  const name = file.replace(/\.md$/, "") || page;
  if (pages.some((each) => each.name === name)) return `#manual/${name}/${anchor}`;
  const path = href.replace(/^\.\.\/|\.rules$/g, "");
  return shippedScenario(path) && `#library/${path}`;
}

/** As the manual's tests take them: a first line can name a block's file, or continue one. */
function withBlock(
  files: ReadonlyMap<string, string>,
  block: string,
): { files: Map<string, string>; name: string } {
  const [, name = "example.rules", continues] =
    /^# (?:(\S+\.rules)|(?=continued))(?:, )?(continued)?\n/.exec(block) ?? [];
  const text = continues ? `${files.get(name) ?? ""}\n${block.replace(/.*\n+/, "")}` : block;
  return { files: new Map(files).set(name, text), name };
}

function scenarioFor(texts: ReadonlyMap<string, string>, name: string): Scenario {
  const own = { name, text: texts.get(name) ?? "" };
  const isNamed = (other: string): boolean =>
    own.text.includes(`"${other.replace(/\.rules$/, "")}"`) || own.text.includes(`"${other}"`);
  const others = [...texts]
    .filter(([other]) => other !== name && isNamed(other))
    .map(([other, text]) => ({ name: other, text }));
  const target = isMod(own) ? others.find((other) => !isMod(other)) : undefined;
  const scenario = scenarioOf([...others, own], (target ?? own).name);
  return target ? { ...scenario, controls: { ...scenario.controls, mods: [name] } } : scenario;
}

export function renderPage(
  page: (typeof pages)[number],
  onTry: (scenario: Scenario) => void,
): DocumentFragment {
  const { content } = Object.assign(document.createElement("template"), {
    innerHTML: new Marked().parse(page.text, { async: false }),
  });
  for (const heading of content.querySelectorAll("h1, h2, h3"))
    heading.id = `section-${heading.textContent
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")}`;
  for (const picture of content.querySelectorAll("img")) picture.remove();
  for (const link of content.querySelectorAll("a")) {
    const route = routeOf(link.getAttribute("href") ?? "", page.name);
    if (route) link.href = route;
    else link.replaceWith(...link.childNodes);
  }
  for (const table of content.querySelectorAll("table")) {
    const holder = element("div", { className: "scrolling", tabIndex: 0 });
    table.replaceWith(holder);
    holder.append(table);
  }
  for (const block of content.querySelectorAll("pre")) block.tabIndex = 0;
  let files = new Map<string, string>();
  for (const code of content.querySelectorAll("code.language-rules")) {
    const block = withBlock(files, code.textContent);
    ({ files } = block);
    code.replaceChildren(...code.textContent.trimEnd().split("\n").flatMap(coloured));
    const onclick = (): void => {
      onTry(scenarioFor(block.files, block.name));
    };
    code.parentElement?.after(
      element("button", { className: "try", onclick }, "Try it in the editor"),
    );
  }
  return content;
}
