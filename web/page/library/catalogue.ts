// The shipped rulesets and the examples, each as a scenario that can be opened.
import shipped from "#shipped";

import {
  isMod,
  namesUsedBy,
  scenarioOf,
  titleOf,
  type Scenario,
  type ScenarioFile,
} from "../keeping/scenario.js";

export const STARTER = "examples/the_ford";

export interface Item {
  /** Its path in the project, without the ending. */
  path: string;
  title: string;
  blurb: string;
  shelf: "Scenarios" | "Systems" | "Examples" | "Mods" | "Mechanisms";
}

function fileAt(path: string): ScenarioFile | undefined {
  const text = Object.hasOwn(shipped, `${path}.rules`) ? shipped[`${path}.rules`] : undefined;
  // A shipped ruleset keeps its folder, so that a mod which names it finds the copy.
  return text === undefined
    ? undefined
    : { name: `${path.replace(/^rulesets\/|^examples\/(.*\/)?/, "")}.rules`, text };
}

/** The first sentence of its opening comment. */
function blurbOf({ text }: ScenarioFile): string {
  const comment = (/^(#.*\n)+/.exec(text)?.[0] ?? "")
    .replace(/^# {2,}.*\n/gm, "")
    .replace(/^# ?/gm, "")
    .replace(/\s+/g, " ");
  return (/^.*?[.?](?= [A-Z]| $)/.exec(comment)?.[0] ?? comment).trim().replace(/:$/, ".");
}

const paths = Object.keys(shipped).map((path) => path.replace(/\.rules$/, ""));
const builtOn = new Set(Object.values(shipped).flatMap(namesUsedBy));

function shelfOf(path: string, file: ScenarioFile): Item["shelf"] {
  if (path.startsWith("rulesets/"))
    return builtOn.has(path.replace("rulesets/", "")) ? "Systems" : "Scenarios";
  if (isMod(file)) return "Mods";
  return path.includes("/mechanisms/") ? "Mechanisms" : "Examples";
}

export const catalogue: Item[] = paths.flatMap((path) => {
  const file = fileAt(path);
  return file
    ? [{ path, title: titleOf(file), blurb: blurbOf(file), shelf: shelfOf(path, file) }]
    : [];
});

/** An example comes with its neighbours that it builds on, and a mod with a scenario to change. */
export function shippedScenario(path: string): Scenario | undefined {
  const file = fileAt(path);
  if (!file) return undefined;
  if (isMod(file)) {
    const mods = catalogue.flatMap((item) =>
      item.shelf === "Mods" ? (fileAt(item.path) ?? []) : [],
    );
    const targets = mods.map(({ text }) => `rulesets/${/\bfor "(.*?)"/.exec(text)?.[1] ?? ""}`);
    const target = catalogue.find(
      (item) => item.shelf === "Scenarios" && targets.includes(item.path),
    );
    const scenario = scenarioOf([fileAt(target?.path ?? "") ?? [], mods].flat());
    return { ...scenario, controls: { ...scenario.controls, mods: [file.name] } };
  }
  const folder = path.replace(/[^/]*$/, "");
  return scenarioOf([
    file,
    ...namesUsedBy(file.text).flatMap((name) => fileAt(folder + name) ?? []),
  ]);
}
