// What the jobs give.
import { Call } from "./call.js";
import { BadInput, type Diagnostic } from "./errors.js";
import { Handle } from "./handle.js";
import type { BestData, ResultsData, SweepData, TuningData, Value } from "./json.js";

const formats = { text: 0, json: 1, csv: 2, html: 3 };

/** It is written in each form as the command line would write it. A job may lack some of them. */
export abstract class Writings<Data> extends Handle {
  readonly #sort: "results" | "document";
  #data: Data | undefined;

  /** @internal */
  constructor(sort: "results" | "document", address: number) {
    super(sort, address);
    this.#sort = sort;
  }

  #write(format: keyof typeof formats): string {
    return this.call((call, self) => call.getText(`${this.#sort}_write`, self, formats[format]));
  }

  override toString(): string {
    return this.#write("text");
  }

  /** For a simulation, this is a shard that `merge` and `muster merge` take. */
  toJson(): string {
    return this.#write("json");
  }

  toCsv(): string {
    return this.#write("csv");
  }

  toHtml(): string {
    return this.#write("html");
  }

  /** The JSON, read. */
  get data(): Data {
    return (this.#data ??= JSON.parse(this.toJson()) as Data);
  }

  /** What could not be solved, the gaps between shards, or what is wrong in tests or in a game. */
  get diagnostics(): Diagnostic[] {
    const name = this.#sort === "results" ? "results_warning" : "document_diagnostic";
    return this.call((call, self) => call.engine.diagnostics(`muster_${name}`, self));
  }
}

/** The odds of a ruleset's measures, exact or simulated. */
export class Results extends Writings<ResultsData> {
  /** @internal */
  constructor(address: number) {
    super("results", address);
  }

  /** Each value that a measure can have, with null for never, and its chance. */
  chances(measure: string, subject: string | null = null, turn?: number): Map<Value, number> {
    const found = this.data.measures.filter(
      (each) => each.name === measure && each.subject === subject && each.turn === turn,
    );
    const [only] = found;
    if (!only || found.length > 1) {
      const about = subject === null ? measure : `${measure} of ${subject}`;
      throw new BadInput(`There are ${String(found.length)} results for ${about}.`);
    }
    return new Map(only.outcomes.map((each) => [each.value, each.probability]));
  }

  /** The chance of yes. The measure can be left out if there is only one. */
  chance(measure?: string, subject: string | null = null, turn?: number): number {
    const names = [...new Set(this.data.measures.map((each) => each.name))];
    const name = measure ?? (names.length === 1 ? names[0] : undefined);
    if (name === undefined)
      throw new BadInput(`There are ${String(names.length)} measures. Say which is meant.`);
    const chances = this.chances(name, subject, turn);
    if ([...chances.keys()].some((value) => value !== null && typeof value !== "boolean"))
      throw new BadInput(`${name} is not yes or no. chances() has each of its values.`);
    return chances.get(true) ?? 0;
  }
}

/** Adds up simulations of one seed, or their JSON, into the result of one long run. */
export function merge(shards: readonly (Results | string)[]): Results {
  const texts = shards.map((each) => (typeof each === "string" ? each : each.toJson()));
  return Call.with((call) => new Results(call.get("merge", call.list(texts))));
}

/** Something to read or to print. */
export class Document<Data> extends Writings<Data> {
  /** @internal */
  constructor(address: number) {
    super("document", address);
  }
}

export type Best = Document<BestData>;

export class Sweep extends Document<SweepData> {
  /** Each run's values and its results. */
  runs(): { swept: Record<string, string>; results: Results }[] {
    return this.data.runs.map(({ swept }, index) => ({
      swept,
      results: this.call((call, self) => new Results(call.get("document_run", self, index))),
    }));
  }
}

export class Tuning extends Document<TuningData> {
  /** The nearest run as a mod. Given where it is to be saved, it says what it is for. */
  toMod(path?: string): string {
    return this.call((call, self) => call.getText("document_mod", self, call.text(path)));
  }
}
