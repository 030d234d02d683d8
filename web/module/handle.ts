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
  /** A callback can come back to a handle while it is in use. */
  #uses = 0;

  /** @internal */
  constructor(sort: Sort, address: number) {
    this.#address = address;
    this.#free = freeing(this.#engine, sort, address);
    collected.register(this, this.#free, this);
  }

  /** Frees it now. The garbage collector would too, but not while a loop keeps the thread busy. */
  close(): void {
    this.#address = 0;
    if (this.#uses === 0 && collected.unregister(this)) this.#free();
  }

  /** @internal */
  protected get isInUse(): boolean {
    return this.#uses > 0;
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
    this.#uses += 1;
    try {
      return Call.with((call) => body(call, address));
    } finally {
      this.#uses -= 1;
      if (this.#address === 0) this.close();
    }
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
