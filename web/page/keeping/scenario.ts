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

const MOST_CONTROLS = 1000;
const TOO_MANY = "A scenario can have at most 1,000 controls of each sort.";

const texts = v.optional(v.pipe(v.array(v.string()), v.maxLength(MOST_CONTROLS, TOO_MANY)), []);

// Valibot's own record drops names such as "prototype", which rules are free to use.
const textsByName = v.optional(
  v.pipe(
    v.custom<Record<string, string>>(
      (value) =>
        typeof value === "object" &&
        value !== null &&
        !Array.isArray(value) &&
        Object.values(value).every((each) => typeof each === "string"),
    ),
    v.check((values) => Object.keys(values).length <= MOST_CONTROLS, TOO_MANY),
  ),
  {},
);

export function valueIn(values: Record<string, string>, name: string): string | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

/** To pass over a control from a later Muster would be to show the wrong odds. */
const controlsSchema = v.strictObject({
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
      v.maxLength(MOST_FILES, `A scenario can have at most ${String(MOST_FILES)} files.`),
    ),
    /** The file that is compiled. */
    main: v.string(),
    controls: v.optional(controlsSchema, {}),
    /** What has been typed into the tools' boxes. */
    forms: textsByName,
  }),
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed || dataset.issues) return;
    const names = dataset.value.files.map(({ name }) => name);
    const objections = names.flatMap((name, at) => objectionToName(name, names.slice(0, at)) ?? []);
    if (!names.includes(dataset.value.main)) objections.push("The main file is missing.");
    for (const message of objections) addIssue({ message });
  }),
);

export function objectionTo(scenario: Scenario): string | undefined {
  return v.safeParse(scenarioSchema, scenario).issues?.[0].message;
}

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
