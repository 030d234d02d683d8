// What the jobs take.
import type { Value } from "./json.js";

/** Takes how much is done and how much there is. Returning false stops the work. */
export type Progress = (done: number, total: number) => unknown;

/** Seeds go up to 2^64, and a number is exact only up to 2^53. */
export type Whole = number | bigint;
export type Values = Readonly<Record<string, Value>>;
export type Contents = string | Uint8Array;
/** For each name, its values, or a text that is read as on the command line, such as "2..6". */
export type Ranges = Readonly<Record<string, string | readonly Value[]>>;

/** Each is spelt as for the command line's option of that name. */
export interface Assumptions {
  events?: readonly string[];
  facts?: readonly string[];
  choices?: Values;
  given?: string;
  /** Questions, which take the place of the ruleset's measures. */
  asks?: string | readonly string[];
}

export interface CompileOptions extends Assumptions {
  /** A path among the `files`, or a shipped ruleset such as "cwb/gettysburg". */
  ruleset?: string;
  /** The rules themselves, which `ruleset` then gives a name. */
  text?: string;
  /** The contents of rulesets, mods, tables and rosters, by path. No disk is read. */
  files?: Readonly<Record<string, Contents>> | ((path: string) => Contents | null | undefined);
  mods?: readonly string[];
  settings?: Values;
  /** A path for each kind. */
  rosters?: Readonly<Record<string, string>>;
}

export interface GameNumber {
  seed?: Whole;
  game?: Whole;
}

export interface SimulateOptions {
  /** 1,000,000 unless it is given. */
  games?: Whole;
  seed?: Whole;
  firstGame?: Whole;
  /** "outcomes" draws only the results, from their exact odds. */
  method?: "rolls" | "outcomes";
  progress?: Progress;
}

export interface OddsOptions {
  fractions?: boolean;
  maxStates?: Whole;
  /** Whether what is too large to solve is sampled, from `games` games of `seed`. */
  orSample?: boolean;
  games?: Whole;
  seed?: Whole;
  progress?: Progress;
}

export interface BestOptions extends Pick<OddsOptions, "fractions" | "maxStates" | "progress"> {
  side: string;
  /** The goal, which is a chance or a mean. Give just one of these two. */
  maximise?: string;
  minimise?: string;
  /** Whether the other sides do their best to spoil it. */
  replies?: boolean;
  only?: string | readonly string[];
}
