import { Call } from "./call.js";
import { currentEngine, type Engine } from "./engine.js";
import { BadInput } from "./errors.js";

type Sort = "ruleset" | "results" | "document" | "query" | "game" | "editor" | "umpire";

const collected = new FinalizationRegistry<() => void>((free) => {
  free();
});

/** Owns something in the WebAssembly's memory. */
export abstract class Handle {
  readonly #engine: Engine = currentEngine();
  readonly #free: () => void;
  #address: number;

  /** @internal */
  constructor(sort: Sort, address: number) {
    this.#address = address;
    this.#free = freeing(this.#engine, sort, address);
    collected.register(this, this.#free, this);
  }

  /** Frees it now. The garbage collector would too, but not while a loop keeps the thread busy. */
  close(): void {
    if (collected.unregister(this)) this.#free();
    this.#address = 0;
  }

  /** @internal */
  get address(): number {
    if (this.#address === 0 || this.#engine !== currentEngine())
      throw new BadInput("This has been closed, or was made before a restart.");
    return this.#address;
  }

  /** @internal */
  protected call<Result>(body: (call: Call, address: number) => Result): Result {
    const { address } = this;
    return Call.with((call) => body(call, address));
  }
}

/** A closure that was made in the constructor would keep its handle alive. */
function freeing(engine: Engine, sort: Sort, address: number): () => void {
  return () => {
    if (!engine.hasCrashed) engine.invoke(`muster_${sort}_free`, address);
  };
}

/** Closes a handle once something has been read from it. */
export function using<Held extends Handle, Result>(
  handle: Held,
  read: (handle: Held) => Result,
): Result {
  try {
    return read(handle);
  } finally {
    handle.close();
  }
}
