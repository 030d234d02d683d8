// The running WebAssembly: its functions and its memory.
import instantiate, { type Emscripten } from "#emscripten";

import { Crashed, type Diagnostic } from "./errors.js";
import { arrange, structs, type Fields, type Layout } from "./structs.js";

const NEARLY_ALL_MEMORY = 3.5 * 2 ** 30;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Engine {
  #crash: Crashed | undefined;

  constructor(readonly emscripten: Emscripten) {}

  get hasCrashed(): boolean {
    return this.#crash !== undefined;
  }

  /** Memory can grow during any call, which leaves older views of it empty. */
  get bytes(): Uint8Array {
    return this.emscripten.HEAPU8;
  }

  get view(): DataView {
    return new DataView(this.bytes.buffer);
  }

  invoke(name: string, ...values: (number | bigint)[]): number {
    if (this.#crash) throw this.#crash;
    const exported = this.emscripten[`_${name}`];
    if (!exported) throw new TypeError(`The WebAssembly has no function ${name}.`);
    try {
      return exported(...values) >>> 0;
    } catch (cause) {
      // GMP cannot report that it has no memory, and so ends the program.
      let why =
        this.bytes.length > NEARLY_ALL_MEMORY ? "there is not enough memory" : String(cause);
      if (cause instanceof RangeError) why = "the call stack is too small";
      throw (this.#crash = new Crashed(`Muster had to stop: ${why}.`));
    }
  }

  word(address: number): number {
    return this.view.getUint32(address, true);
  }

  text(address: number): string {
    return decoder.decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }

  textOrNull(address: number): string | null {
    return address === 0 ? null : this.text(address);
  }

  texts(address: number, count: number): string[] {
    return Array.from({ length: count }, (_, index) => this.text(this.word(address + 4 * index)));
  }

  struct<Struct extends Layout>(layout: Struct, address: number): Fields<Struct> {
    const { view } = this;
    const fields = [...arrange(layout).offsets].map(([name, offset]) => [
      name,
      layout[name] === "f64"
        ? view.getFloat64(address + offset, true)
        : view.getUint32(address + offset, true),
    ]);
    return Object.fromEntries(fields) as Fields<Struct>;
  }

  /** Reads a list whose function gives null past its end. */
  items<Struct extends Layout>(name: string, handle: number, layout: Struct): Fields<Struct>[] {
    const found: Fields<Struct>[] = [];
    for (let item; (item = this.invoke(name, handle, found.length));)
      found.push(this.struct(layout, item));
    return found;
  }

  diagnostics(name: string, handle: number): Diagnostic[] {
    return this.items(name, handle, structs.diagnostic).map((item) => ({
      ...item,
      severity: (["error", "warning"] as const)[item.severity] ?? "note",
      message: this.text(item.message),
      file: this.textOrNull(item.file),
      code: this.text(item.code),
    }));
  }
}

let current: Engine | undefined;

export function currentEngine(): Engine {
  if (!current) throw new Error("Muster has not been started.");
  return current;
}

export async function start(compiled: WebAssembly.Module): Promise<void> {
  const emscripten = await new Promise<Emscripten>((resolve, reject) => {
    instantiate({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(compiled, imports).then(receive, reject);
      },
      // It prints only what it is about to throw.
      printErr: () => undefined,
    }).then(resolve, reject);
  });
  current = new Engine(emscripten);
}
