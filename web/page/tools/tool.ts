// What the tools share.
import { BadInput } from "../../module/errors.js";
import type { Description } from "../../module/index.js";
import type { Desk } from "../keeping/desk.js";

export interface ToolProps {
  desk: Desk;
  /** Of the last text that compiled. */
  description: Description | undefined;
}

/** Questions that these rules can answer, as a start for one's own. */
export function sampleQuestions(description: Description | undefined): string[] {
  return (description?.measures ?? []).slice(0, 12).flatMap(({ name, kind, timing, type }) => {
    const entity = description?.kinds.find((each) => each.name === kind)?.entities[0];
    const subject =
      entity &&
      (entity.id ?? (/^\p{L}[\p{L}\d_]*$/u.test(entity.name) ? entity.name : `"${entity.name}"`));
    if (timing === "each_turn" || (kind !== null && !subject)) return [];
    const asked = subject ? `${name} of ${subject}` : name;
    if (timing === "first_turn_when")
      return [`${asked} is at most ${String(Math.ceil((description?.turns ?? 2) / 3))}`];
    return type.sort === "word" ? [`${asked} is ${type.words[0] ?? ""}`] : [asked];
  });
}

export function newSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0]);
}

export function readSeed(typed: string): bigint {
  if (!/^\d+$/.test(typed.trim())) throw new BadInput("A seed is a whole number, such as 1863.");
  return BigInt(typed.trim());
}
