// A scenario as it is kept in the browser and carried by a link. Both are promised formats.
import * as v from "valibot";

import type { CompileOptions } from "../../module/index.js";

export const MOST_FILES = 500;
export const MOST_BYTES = 8 * 2 ** 20;

/** Why a file cannot have this name beside those others. */
export function objectionToName(name: string, others: readonly string[] = []): string | undefined {
  if (name.length > 200) return "A file's name can have at most 200 characters.";
  if (/[\p{Cc}\\]/u.test(name) || name.split("/").some((part) => /^\.{0,2}$/.test(part)))
    return "A file needs a plain name, such as ford.rules or lists/blue.csv.";
  if (
    others.some(
      (other) => other === name || other.startsWith(`${name}/`) || name.startsWith(`${other}/`),
    )
  )
    return `There is already a file or a folder called ${name}.`;
  return undefined;
}

const texts = v.optional(v.array(v.string()), []);
const textsByName = v.optional(v.record(v.string(), v.string()), {});

const controlsSchema = v.object({
  mods: texts,
  settings: textsByName,
  rosters: textsByName,
  events: texts,
  facts: texts,
  choices: textsByName,
});

export const scenarioSchema = v.pipe(
  v.object({
    files: v.pipe(
      v.array(v.object({ name: v.string(), text: v.string() })),
      v.maxLength(MOST_FILES),
    ),
    /** The file that is compiled. */
    main: v.string(),
    controls: v.optional(controlsSchema, {}),
    /** What has been typed into the questions' boxes. */
    forms: textsByName,
  }),
  v.check(({ files, main }) => {
    const names = files.map(({ name }) => name);
    return (
      names.includes(main) && names.every((name, at) => !objectionToName(name, names.slice(0, at)))
    );
  }),
);

export type Scenario = v.InferOutput<typeof scenarioSchema>;
export type Controls = Scenario["controls"];
export type ScenarioFile = Scenario["files"][number];

export function scenarioOf(files: ScenarioFile[], main = files[0]?.name): Scenario {
  return v.parse(scenarioSchema, { files, main });
}

export function isRules(name: string): boolean {
  return name.endsWith(".rules");
}

// These three only label and arrange files. The compiler decides what each is.
export function isMod({ name, text }: ScenarioFile): boolean {
  return isRules(name) && /^[ \t]*mod[ \t]+["“]/m.test(text);
}

export function titleOf({ name, text }: ScenarioFile): string {
  return /^[ \t]*(?:ruleset|mod)[ \t]+["“]([^"”\n]{1,120})/m.exec(text)?.[1] ?? name;
}

export function namesUsedBy(text: string): string[] {
  const uses = text.matchAll(/\b(?:extends|import) +["“]([^"”\n]{1,200})/g);
  return Array.from(uses, ([, name = ""]) => name.replace(/\.rules$/, ""));
}

export function scenarioTitle({ files, main }: Scenario): string {
  return titleOf(files.find(({ name }) => name === main) ?? { name: main, text: "" });
}

export function sourceOf({ files, main, controls }: Scenario): CompileOptions {
  return {
    ruleset: main,
    files: Object.fromEntries(files.map(({ name, text }) => [name, text])),
    ...controls,
  };
}
