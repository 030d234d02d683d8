// Compiling rules, and what can be done with them.
import {
  bestOptions,
  compileOptions,
  gameOptions,
  oddsOptions,
  ranges,
  simulateOptions,
  whole,
} from "./arguments.js";
import { Call } from "./call.js";
import { BadInput, type Diagnostic } from "./errors.js";
import { Game } from "./game.js";
import { Handle, using } from "./handle.js";
import type { Description, DiffData, RunData } from "./json.js";
import type {
  BestOptions,
  CompileOptions,
  GameNumber,
  OddsOptions,
  Progress,
  Ranges,
  SimulateOptions,
  Values,
  Whole,
} from "./options.js";
import { Batch, type Answers, type Inputs, type RowOptions } from "./query.js";
import { Document, Results, Sweep, Tuning, type Best } from "./results.js";
import { structs } from "./structs.js";
import { readColumns, readNumbers, Table, type Column } from "./table.js";

export interface TuneOptions extends Omit<OddsOptions, "orSample"> {
  vary: Ranges;
  /** It can be left out for rules that were compiled with one question. */
  ask?: string;
  /** Such as "50%", 0.5 or "2 PM". */
  target: string | number;
  top?: number;
}

/** A shipped ruleset by its name, or as the options say. With neither, `asks` are about dice alone. */
export function compile(options: string | CompileOptions): Ruleset {
  const source = typeof options === "string" ? { ruleset: options } : options;
  return Call.with((call) => new Ruleset(call.get("compile", compileOptions(call, source))));
}

/** Compiles what `Ruleset.pack` gave, with any changes on top. */
export function unpack(
  packed: string,
  changes: Omit<CompileOptions, "ruleset" | "text" | "files" | "mods" | "rosters"> = {},
): Ruleset {
  return Call.with(
    (call) => new Ruleset(call.get("compile", compileOptions(call, changes, packed))),
  );
}

/** Opens a saved game. If `likely` is the very ruleset, it is not compiled again. */
export function loadGame(text: string, likely?: Ruleset): Game {
  return Call.with(
    (call) => new Game(call.get("game_load", call.text(text), likely?.address ?? 0)),
  );
}

/** The rules that a game is played by. */
export function rulesetOf(game: Game): Ruleset {
  return Call.with((call) => new Ruleset(call.get("game_ruleset", game.address)));
}

export class Ruleset extends Handle {
  #description: Description | undefined;

  /** @internal */
  constructor(address: number) {
    super("ruleset", address);
  }

  /** The rules with every file that they use, as one text. */
  pack(): string {
    return this.call((call, self) => call.getText("ruleset_pack", self));
  }

  get warnings(): Diagnostic[] {
    return this.call(({ engine }, self) => engine.diagnostics("muster_ruleset_warning", self));
  }

  /** Its sides, settings, kinds, events, choices, measures and queries. */
  get description(): Description {
    return (this.#description ??= this.call(
      (call, self) => JSON.parse(call.getText("ruleset_describe", self)) as Description,
    ));
  }

  /** The same files with other values for settings, fields and cells, or other policies. */
  withValues(values: Values): Ruleset {
    const { choices, settings } = this.description;
    const isChoice = ([name]: [string, unknown]): boolean =>
      choices.some((each) => each.name === name) && !settings.some((each) => each.name === name);
    const entries = Object.entries(values);
    return unpack(this.pack(), {
      settings: Object.fromEntries(entries.filter((entry) => !isChoice(entry))),
      choices: Object.fromEntries(entries.filter(isChoice)),
    });
  }

  /** The same rules with these questions as their measures, each named by its text. */
  ask(asks: string | readonly string[], given?: string): Ruleset {
    if (asks.length === 0) throw new BadInput("This needs a question.");
    return unpack(this.pack(), { asks, given });
  }

  /**
   * Plays many games. If a callback returns false, the results are of those that finished.
   * `eachBlock` is given every game's own results, in order and a few megabytes at a time.
   */
  simulate(options: SimulateOptions & { eachBlock?: (block: Table) => unknown } = {}): Results {
    return this.call((call, self) => {
      const { eachBlock } = options;
      const columns = eachBlock ? this.#gameColumns() : [];
      const take =
        eachBlock &&
        call.callback("takeGames", (count, numbers, values) => {
          const arrays = columns.map((_, at) =>
            at === 0
              ? Float64Array.from(
                  new BigUint64Array(call.engine.bytes.buffer, numbers, count),
                  Number,
                )
              : readNumbers(call.engine, values + 8 * count * (at - 1), count),
          );
          return Number(eachBlock(new Table(columns, arrays)) !== false);
        });
      return new Results(
        call.getUnlessEmpty("simulate", self, simulateOptions(call, options, take)),
      );
    });
  }

  #gameColumns(): Column[] {
    return this.call(({ engine }, self) => [
      { name: "game", sort: "quantity", unit: null, words: [] },
      ...readColumns(engine, "muster_ruleset_game_column", self),
    ]);
  }

  /** A row for each game, with its number and a column for each measure and subject. */
  eachGame(options: SimulateOptions & { games: Whole }): Table {
    const blocks: Table[] = [];
    this.simulate({ ...options, eachBlock: (block) => blocks.push(block) }).close();
    const columns = this.#gameColumns();
    const arrays = columns.map(({ name }) =>
      Float64Array.from(blocks.flatMap((block) => [...(block.numbers[name] ?? [])])),
    );
    return new Table(columns, arrays);
  }

  /** Solves exactly. What is too large is left out, and named in the results' diagnostics. */
  odds(options: OddsOptions = {}): Results {
    return this.call(
      (call, self) => new Results(call.get("odds", self, oddsOptions(call, options))),
    );
  }

  /** @internal The page's form of `odds`, with no result written twice. */
  briefOdds(options: Pick<OddsOptions, "fractions" | "progress">): Document<unknown> {
    return this.call(
      (call, self) => new Document(call.get("brief_odds", self, oddsOptions(call, options))),
    );
  }

  /** Solves each combination of values, or with `games` and no `orSample` simulates it. */
  sweep(values: Ranges, options: OddsOptions & SimulateOptions = {}): Sweep {
    const simulates = options.games !== undefined && !options.orSample;
    if (!simulates && options.method === "outcomes")
      throw new BadInput("A method is for a sweep that simulates: give games, and no orSample.");
    return this.call((call, self) => {
      const asked = call.struct(structs.sweep, {
        ranges: call.list(ranges(values)),
        simulate: simulates ? simulateOptions(call, options) : 0,
        odds: simulates ? 0 : oddsOptions(call, options),
      });
      return new Sweep(call.get("sweep", self, asked));
    });
  }

  /** The values that bring a chance or a mean nearest to a target, or if it is stopped the nearest so far. */
  tune({ progress, ...options }: TuneOptions): Tuning {
    return this.call((call, self) => {
      const asked = call.struct(structs.tune, {
        ranges: call.list(ranges(options.vary)),
        ask: call.text(options.ask),
        target: call.text(String(options.target)),
        top: whole("top", options.top ?? 0),
        odds: oddsOptions(call, options),
        simulate: simulateOptions(call, options),
        progress: call.progress(progress),
      });
      return new Tuning(call.getUnlessEmpty("tune", self, asked));
    });
  }

  /** How its odds differ from those of `before`, or else from its own without mods, settings and choices. */
  diff(options: Omit<OddsOptions, "orSample"> & { before?: Ruleset } = {}): Document<DiffData> {
    const before = options.before?.address ?? 0;
    return this.call(
      (call, self) => new Document(call.get("diff", before, self, oddsOptions(call, options))),
    );
  }

  /** One side's best choices. It is `BadInput` if they depend on a secret, or are too many. */
  best(options: BestOptions): Best {
    return this.call(
      (call, self) => new Document(call.get("best", self, bestOptions(call, options))),
    );
  }

  /** The odds as one HTML page. It plays the games only for what it cannot solve quickly. */
  report(options: Pick<OddsOptions, "games" | "seed" | "progress"> = {}): string {
    return this.call((call, self) => {
      const asked = call.struct(structs.report, {
        games: whole("games", options.games ?? 1_000_000, 1),
        seed: whole("seed", options.seed ?? 1),
        progress: call.progress(options.progress),
      });
      return using(new Document(call.get("report", self, asked)), (page) => page.toHtml());
    });
  }

  /** One game's arrivals, rolled in advance. Whoever has the seed can roll every side's. */
  schedule(options: { seed: Whole; side?: string; progress?: Progress }): Document<unknown> {
    return this.call((call, self) => {
      const asked = call.struct(structs.schedule, {
        seed: whole("seed", options.seed),
        side: call.text(options.side),
        progress: call.progress(options.progress),
      });
      return new Document(call.get("schedule", self, asked));
    });
  }

  /** One game with nobody attending, roll by roll. A fault is among its diagnostics. */
  run(options: GameNumber & { viewer?: string } = {}): Document<RunData> {
    return this.call(
      (call, self) =>
        new Document(call.get("run", self, gameOptions(call, options), call.text(options.viewer))),
    );
  }

  /** Evaluates a table, a definition or a requirement for each row. */
  query(name: string, inputs: Inputs = {}, options: RowOptions = {}): Answers {
    return this.#overRows(name, inputs, options, (batch) => batch.answer());
  }

  /** What the rules say about one such row: its rolls, and why it does not meet a requirement. */
  explain(name: string, inputs: Inputs, row: number, options: RowOptions = {}): string[] {
    return this.#overRows(name, inputs, options, (batch) => batch.explain(row));
  }

  #overRows<Result>(
    name: string,
    inputs: Inputs,
    options: RowOptions,
    body: (batch: Batch) => Result,
  ): Result {
    const results = this.description.queries.find((each) => each.name === name)?.results.length;
    return this.call((call, ruleset) =>
      Batch.with(call, { ruleset, name, results: results ?? 0 }, inputs, options, body),
    );
  }

  /** A game before its set-up. With `playersRoll`, it asks for each roll and each card. */
  start(options: GameNumber & { playersRoll?: boolean } = {}): Game {
    return this.call(
      (call, self) => new Game(call.get("game_start", self, gameOptions(call, options))),
    );
  }
}
