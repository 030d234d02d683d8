// The JSON that the jobs write, which is the command's own. The manual describes each field.

/** A number, yes or no, none, or a text as it is spelt in a roster. */
export type Value = string | number | boolean | null;

export interface Premise {
  kind: "event" | "fact" | "policy" | "reading";
  name: string;
  text: string;
  option?: string;
}

export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface MeasureName {
  name: string;
  subject: string | null;
  turn?: number;
}

export interface Outcome {
  value: Value;
  probability: number;
  code?: number;
  count?: number;
  fraction?: string;
  cumulative?: number;
}

export interface Distribution extends MeasureName {
  side?: string;
  method?: "exact" | "simulation";
  unit?: string;
  mean?: number;
  outcomes: Outcome[];
}

export interface ResultsData {
  format: number;
  method: "exact" | "simulation" | "mixed";
  ruleset: string;
  games?: number;
  seed_text?: string;
  first_game?: number;
  interrupted?: boolean;
  may_fault?: boolean;
  unsolved?: MeasureName[];
  withheld?: MeasureName[];
  from?: string;
  given?: { condition: string; probability: number; count?: number; fraction?: string };
  turns: number;
  turn_times?: string[];
  rests_on: Premise[];
  measures: Distribution[];
}

export interface SweepData {
  runs: (ResultsData & { swept: Record<string, string> })[];
}

export interface DiffData {
  changes: (MeasureName & { shift: number; before: Distribution; after: Distribution })[];
  unchanged: number;
}

export interface TunedRun {
  swept: Record<string, string>;
  value: number;
  off_by: number;
  method: "exact" | "simulation";
  margin: number;
  games?: number;
  none?: number;
  fraction?: string;
  as_near_as_first?: boolean;
  changes?: number;
  moved?: Record<string, string>;
}

export interface TuningData {
  ask: string;
  figure: "chance" | "mean";
  target: number;
  runs: TunedRun[];
  present: TunedRun | null;
  out_of_reach: boolean;
  left_out: { swept: Record<string, string>; reason: string }[];
  rests_on?: Premise[];
}

export interface OptionValue {
  option: string;
  is_best: boolean;
  value: number | null;
  fraction?: string;
}

export interface Decision {
  side: string;
  choice: string;
  state: "listed" | "no_difference" | "never_arises" | "too_long";
  rows: { when: string; answer: string }[];
  options?: OptionValue[];
}

export interface BestData {
  side: string;
  goal: string;
  aim: "maximise" | "minimise";
  figure: "chance" | "mean";
  unit?: string;
  never_counts_as?: number;
  value: number | null;
  fraction?: string;
  under_policies: number | null;
  under_policies_fraction?: string;
  now?: { choice: string; options: OptionValue[] };
  decisions: Decision[];
  rests_on: Premise[];
}

export interface RunData {
  briefings: { audience: string; text: string }[];
  journal: {
    turn: number;
    phase: string;
    kind: string;
    audience: string;
    text: string;
    position?: Place | null;
  }[];
  measures?: (MeasureName & { value: Value })[];
}

export interface Remark {
  message: string;
  position: Place | null;
}

export interface TestsData {
  passed: number;
  failed: number;
  diagnostics: unknown[];
  tests: {
    title: string;
    position: Place;
    passed: boolean;
    problems: (Remark & { notes: Remark[] })[];
  }[];
}

export interface ValueType {
  sort: string;
  text: string;
  optional: boolean;
  words: string[];
  kind?: string;
  unit?: string;
  low?: number;
  high?: number;
}

export interface Named {
  name: string;
  type: ValueType;
}

export interface Field extends Named {
  role: "fixed" | "changing" | "fact" | "deck";
  secret: boolean;
}

export interface QueryDescription {
  name: string;
  sort: "definition" | "table" | "requirement";
  rolls: boolean;
  forms: (Named & { required: boolean })[][];
  results: Named[];
}

export interface Description {
  ruleset: string;
  playable: boolean;
  sides: string[];
  turns: number;
  turn_times: string[];
  phases: { name: string; for_each_side: boolean }[];
  settings: (Named & { value: Value })[];
  kinds: {
    name: string;
    fields: Field[];
    entities: { name: string; id: string | null; side: string | null }[];
  }[];
  tracks: Field[];
  events: { name: string; values: Named[] }[];
  choices: (Named & { may_decline: boolean })[];
  measures: (Named & { kind: string | null; timing: "at_end" | "first_turn_when" | "each_turn" })[];
  queries: QueryDescription[];
  briefings: { side: string | null; text: string }[];
  tables: { name: string; use: string; rows: string[][] }[];
  rests_on: Premise[];
}

export interface GameState {
  turn: number;
  over: boolean;
  tracks: Record<string, unknown>;
  entities: { kind: string; name: string; fields: Record<string, unknown> }[];
  measures: (MeasureName & { value: Value })[];
}
