// A table, a definition or a requirement, over columns.
import { asIndex, spell, whole } from "./arguments.js";
import type { Call } from "./call.js";
import { BadInput } from "./errors.js";
import type { Value } from "./json.js";
import type { Progress, Whole } from "./options.js";
import { structs } from "./structs.js";
import { readColumns, readNumbers, Table, type Column } from "./table.js";

/** For each input, an array, or one value for every row. */
export type Inputs = Readonly<Record<string, Value | ArrayLike<Value>>>;

export interface RowOptions {
  /** A row's dice follow from the seed and its number. */
  seed?: Whole;
  firstRow?: Whole;
  /** How many there are, if no column says. */
  rows?: number;
  progress?: Progress;
}

const FLOAT64 = 2;
/** No type has such a value, so a row whose text cannot be read is refused with the others. */
const UNREADABLE = Infinity;

export class Answers extends Table {
  /** @internal */
  constructor(
    columns: readonly Column[],
    arrays: readonly Float64Array[],
    /** Why each bad row has no answer, by its index. Its results are none. */
    readonly problems: ReadonlyMap<number, string>,
  ) {
    super(columns, arrays);
  }
}

function isColumn(input: Value | ArrayLike<Value>): input is ArrayLike<Value> {
  return typeof input === "object" && input !== null;
}

/** @internal The rows of one call, laid out for C. */
export class Batch {
  readonly #problems = new Map<number, string>();
  readonly #count: number;
  readonly #inputs: number[];

  private constructor(
    private readonly call: Call,
    private readonly query: number,
    inputs: Inputs,
    private readonly options: RowOptions,
  ) {
    const columns = Object.values(inputs);
    const lengths = new Set(columns.filter(isColumn).map((column) => column.length));
    if (options.rows !== undefined) lengths.add(Number(whole("rows", options.rows)));
    if (lengths.size > 1)
      throw new BadInput(`The columns have different lengths: ${[...lengths].join(", ")}.`);
    this.#count = [...lengths][0] ?? 1;
    this.#inputs = columns.map((column, input) => call.bytes(this.#encode(column, input)));
  }

  static with<Result>(
    call: Call,
    query: { ruleset: number; name: string; results: number },
    inputs: Inputs,
    options: RowOptions,
    body: (batch: Batch) => Result,
  ): Result {
    const names = Object.keys(inputs);
    const opened = call.get(
      "query_open",
      query.ruleset,
      call.struct(structs.query, {
        name: call.text(query.name),
        inputs: call.list(names),
        inputTypes: call.words(names.map(() => FLOAT64)),
        outputTypes: call.words(Array<number>(query.results).fill(FLOAT64)),
        outputCount: query.results,
      }),
    );
    try {
      return body(new Batch(call, opened, inputs, options));
    } finally {
      call.engine.invoke("muster_query_free", opened);
    }
  }

  #encode(column: Value | ArrayLike<Value>, input: number): Float64Array {
    if (column instanceof Float64Array) return column;
    const known = new Map<string, number | string>();
    return Float64Array.from({ length: this.#count }, (_, row) => {
      const value = isColumn(column) ? (column[row] ?? null) : column;
      if (typeof value !== "string") return value === null ? NaN : Number(value);
      const read = known.get(value) ?? this.#read(value, input);
      known.set(value, read);
      if (typeof read === "number") return read;
      this.#problems.set(row, read);
      return UNREADABLE;
    });
  }

  /** Its number, or why it has none. */
  #read(value: Value, input: number): number | string {
    const { call } = this;
    const number = call.room(8);
    try {
      call.run("query_encode", this.query, input, call.text(spell(value)), number);
      return call.engine.view.getFloat64(number, true);
    } catch (error) {
      if (error instanceof BadInput) return error.message;
      throw error;
    }
  }

  #rows(outputs: number[]): number {
    const { call, options } = this;
    return call.struct(structs.rows, {
      count: this.#count,
      inputs: call.words(this.#inputs),
      outputs: call.words(outputs),
      seed: whole("seed", options.seed ?? 1),
      skip: whole("firstRow", options.firstRow ?? 1, 1) - 1n,
      progress: call.progress(options.progress),
      onBadRow: call.callback("badRow", (row, message) => {
        if (!this.#problems.has(row)) this.#problems.set(row, call.engine.text(message));
        return 1;
      }),
    });
  }

  answer(): Answers {
    const { call } = this;
    const columns = readColumns(call.engine, "muster_query_output", this.query);
    const outputs = columns.map(() => call.room(8 * this.#count));
    call.run("query_run", this.query, this.#rows(outputs), 0);
    const arrays = outputs.map((address) => readNumbers(call.engine, address, this.#count));
    return new Answers(columns, arrays, this.#problems);
  }

  explain(row: number): string[] {
    const { call } = this;
    const lines: string[] = [];
    const take = call.callback("takeText", (text) => lines.push(call.engine.text(text)));
    call.run("query_explain", this.query, this.#rows([]), asIndex("row", row), take);
    return lines;
  }
}
