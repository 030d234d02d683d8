// Names and numbers, as they are shown.
import type { Value } from "../../module/index.js";

/** For players, who never see how the rules spell their names. */
export function asWords(text: string): string {
  return text.replaceAll("_", " ");
}

/** A name from the rules, as the start of a sentence. */
export function heading(name: string): string {
  const words = asWords(name);
  // "d6" would not be the same thing as "D6" to a reader who has just typed it.
  return /^\p{Ll}{2}/u.test(words) ? words.charAt(0).toUpperCase() + words.slice(1) : words;
}

export function figure(number: number, decimals = 2): string {
  return number.toLocaleString("en", { maximumFractionDigits: decimals });
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** Nothing that may happen is shown as 0%, and nothing that may not as 100%. */
export function percent(chance: number): string {
  if (chance <= 0) return "0%";
  if (chance >= 1 - 1e-12) return "100%";
  if (chance < 1e-6) return "<0.0001%";
  if (chance < 0.001) return `${String(Number((100 * chance).toPrecision(2)))}%`;
  return chance >= 0.9995 ? ">99.9%" : `${(100 * chance).toFixed(1)}%`;
}

export function spelt(value: Value, unit?: string): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return unit ? `${String(value)} ${unit}` : String(value);
  return value ?? "none";
}

export function dateAndTime(moment: number): string {
  return new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
