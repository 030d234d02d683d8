// Compile the scenario rules of tabletop wargames, then simulate, solve, query or play them.
import packed from "#wasm";

import { start } from "./engine.js";
import { compileWasm } from "./unpack.js";

export * from "./index.js";

const compiled = await compileWasm(packed);

/** Starts afresh, with no handles and little memory. It is the way on after `Crashed`. */
export function restart(): Promise<void> {
  return start(compiled);
}

await restart();
