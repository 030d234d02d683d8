// What Emscripten writes beside the WebAssembly. The bundler says where that is.
declare module "#emscripten" {
  export interface Emscripten {
    HEAPU8: Uint8Array;
    addFunction(body: (...values: never[]) => number, signature: string): number;
    [exported: `_${string}`]: (...values: (number | bigint)[]) => number;
  }

  export default function instantiate(options: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ): void;
    printErr(text: string): void;
  }): Promise<Emscripten>;
}

declare module "#wasm" {
  /** Gzipped, and in base 64. */
  const packed: string;
  export default packed;
}
