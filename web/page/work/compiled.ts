import { compile, type CompileOptions, type Ruleset } from "../../module/index.js";

let last: { key: string; rules: Ruleset } | undefined;

/** A worker keeps its last rules, since it is often asked for many shards of them. */
export function compiled(source: CompileOptions): Ruleset {
  const key = JSON.stringify(source);
  if (last?.key !== key) {
    last?.rules.close();
    last = undefined;
    last = { key, rules: compile(source) };
  }
  return last.rules;
}
