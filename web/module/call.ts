// Calls the C interface: arguments going in, callbacks, and errors coming out.
import { currentEngine, type Engine } from "./engine.js";
import { BadInput, errorOfStatus, MusterError } from "./errors.js";
import type { Progress } from "./options.js";
import { arrange, type Fields, type Layout } from "./structs.js";

/** What follows C's `user` in each sort of callback. */
interface Callbacks {
  progress(done: bigint, total: bigint): number;
  loader(path: number, size: number): number;
  takeGames(count: number, numbers: number, values: number): number;
  badRow(index: number, message: number): number;
  takeText(text: number): number;
}

const signatures: Record<keyof Callbacks, string> = {
  progress: "iijj",
  loader: "iiii",
  takeGames: "iiiii",
  badRow: "iiii",
  takeText: "iii",
};

const encoder = new TextEncoder();
/** A callback can make calls of its own, so the last is the one that is being answered. */
const calls: Call[] = [];
/** Each sort of callback has one function pointer for each engine. */
const pointers = new WeakMap<Engine, Map<string, number>>();

/** Owns the memory of one call's arguments. */
export class Call {
  readonly #allocated: number[] = [];
  readonly #callbacks: Partial<Callbacks> = {};
  #thrown: { error: unknown } | undefined;

  private constructor(readonly engine: Engine) {}

  static with<Result>(body: (call: Call) => Result, engine = currentEngine()): Result {
    const call = new Call(engine);
    calls.push(call);
    try {
      return body(call);
    } finally {
      calls.pop();
      if (!engine.hasCrashed) for (const address of call.#allocated) engine.invoke("free", address);
    }
  }

  /** Zeros, with one to spare for ending a text. */
  room(size: number): number {
    const address = size < 2 ** 32 - 1 ? this.engine.invoke("malloc", size + 1) : 0;
    if (address === 0) throw new MusterError("There is not enough memory.");
    this.#allocated.push(address);
    this.engine.bytes.fill(0, address, address + size + 1);
    return address;
  }

  bytes(data: ArrayBufferView): number {
    const address = this.room(data.byteLength);
    this.engine.bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
    return address;
  }

  text(text: string | null | undefined): number {
    if (text == null) return 0;
    if (text.includes("\0")) throw new BadInput("A text cannot have a zero byte in it.");
    return this.bytes(encoder.encode(text));
  }

  words(values: readonly number[]): number {
    return this.bytes(Uint32Array.from([...values, 0]));
  }

  list(texts: string | readonly string[] = []): number {
    return this.words([texts].flat().map((text) => this.text(text)));
  }

  /** It fills in `size`, and whatever is left out is zero. */
  struct<Struct extends Layout>(layout: Struct, fields: Partial<Fields<Struct>>): number {
    const { offsets, size } = arrange(layout);
    const address = this.room(size);
    const { view } = this.engine;
    const values: Partial<Record<string, number | bigint>> = { ...fields, size };
    for (const [name, offset] of offsets) {
      const value = values[name] ?? 0;
      if (typeof value === "bigint") view.setBigUint64(address + offset, value, true);
      else view.setUint32(address + offset, value, true);
    }
    return address;
  }

  /** An exception cannot pass through C, so it stops the work and is thrown afterwards. */
  callback<Sort extends keyof Callbacks>(sort: Sort, body: Callbacks[Sort]): number {
    this.#callbacks[sort] = body;
    const known = pointers.get(this.engine) ?? new Map<string, number>();
    pointers.set(this.engine, known);
    const pointer =
      known.get(sort) ??
      this.engine.emscripten.addFunction(
        (...values) => calls.at(-1)?.answer(sort, values.slice(1)) ?? 0,
        signatures[sort],
      );
    known.set(sort, pointer);
    return pointer;
  }

  private answer(sort: keyof Callbacks, values: (number | bigint)[]): number {
    const body = this.#callbacks[sort] as (...values: (number | bigint)[]) => number;
    try {
      if (!this.#thrown)
        return body(...values.map((value) => (typeof value === "number" ? value >>> 0 : value)));
    } catch (error) {
      this.#thrown = { error };
    }
    return 0;
  }

  progress(report: Progress | undefined): number {
    if (!report) return 0;
    return this.callback("progress", (done, total) =>
      Number(report(Number(done), Number(total)) !== false),
    );
  }

  /** Calls a function that gives a status, and throws its error. */
  run(name: string, ...values: (number | bigint)[]): void {
    const { engine } = this;
    const place = this.room(4);
    const status = engine.invoke(`muster_${name}`, ...values, place);
    const error = engine.word(place);
    try {
      if (this.#thrown) throw this.#thrown.error;
      if (status === 0) return;
      const text = engine.text(engine.invoke("muster_error_text", error)).trim();
      throw new (errorOfStatus[status] ?? MusterError)(
        text.replace(/^muster: error: /, "") || "There is not enough memory.",
        engine.diagnostics("muster_error_diagnostic", error),
      );
    } finally {
      engine.invoke("muster_error_free", error);
    }
  }

  /** For a function whose last argument but its error is where it puts a pointer. */
  get(name: string, ...values: (number | bigint)[]): number {
    const place = this.room(4);
    this.run(name, ...values, place);
    return this.engine.word(place);
  }

  /** The same for work that gives what it has finished if it is cancelled. */
  getUnlessEmpty(name: string, ...values: (number | bigint)[]): number {
    const place = this.room(4);
    try {
      this.run(name, ...values, place);
    } catch (error) {
      const isCancelled =
        !this.#thrown && error instanceof MusterError && error.name === "Cancelled";
      if (!isCancelled || this.engine.word(place) === 0) throw error;
    }
    return this.engine.word(place);
  }

  getText(name: string, ...values: (number | bigint)[]): string {
    return this.engine.text(this.get(name, ...values));
  }
}
