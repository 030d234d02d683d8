import type { Engine } from "./engine.js";
import type { Value } from "./json.js";
import { structs } from "./structs.js";

/** The number of the first word of a quantity, such as `flyer` in `cm or flyer`. */
export const FIRST_WORD = 1_000_000_001;

/** What a column's numbers stand for. None is NaN, and a word is its place in `words`. */
export interface Column {
  name: string;
  sort: "yes_no" | "quantity" | "word";
  unit: string | null;
  words: string[];
}

/** @internal */
export function readColumns(engine: Engine, name: string, handle: number): Column[] {
  return engine.items(name, handle, structs.column).map((column) => ({
    name: engine.text(column.name),
    sort: column.sort === 1 ? "yes_no" : column.sort === 3 ? "word" : "quantity",
    unit: engine.textOrNull(column.unit),
    words: engine.texts(column.words, column.wordCount),
  }));
}

/** @internal */
export function readNumbers(engine: Engine, address: number, count: number): Float64Array {
  return new Float64Array(engine.bytes.slice(address, address + 8 * count).buffer);
}

/** Arrays of one length, by name. */
export class Table {
  readonly numbers: Readonly<Record<string, Float64Array>>;

  /** @internal */
  constructor(
    readonly columns: readonly Column[],
    arrays: readonly Float64Array[],
  ) {
    this.numbers = Object.fromEntries(
      arrays.map((array, index) => [columns[index]?.name ?? "", array]),
    );
  }

  /** A column with its words, truths and nones in place of their numbers. It is the first by default. */
  values(name = this.columns[0]?.name): Value[] {
    const column = this.columns.find((each) => each.name === name);
    if (!column) throw new RangeError(`There is no column '${String(name)}'.`);
    return Array.from(this.numbers[column.name] ?? [], (number) => {
      if (Number.isNaN(number)) return null;
      if (column.sort === "yes_no") return number === 1;
      return column.words[column.sort === "word" ? number : number - FIRST_WORD] ?? number;
    });
  }
}
