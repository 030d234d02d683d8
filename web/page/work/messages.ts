// What passes between the page and a worker.
import type { Diagnostic } from "../../module/errors.js";

/** An error, in a form that can be posted and shown. */
export interface Failure {
  name: string;
  message: string;
  diagnostics: readonly Diagnostic[];
}

export function asFailure(error: unknown): Failure {
  const known = (error ?? {}) as Partial<Failure>;
  return {
    name: known.name ?? "Error",
    // An error's own message is laid out for a terminal.
    message: known.diagnostics?.[0]?.message ?? known.message ?? String(error),
    diagnostics: known.diagnostics ?? [],
  };
}

export type Request = { wasm: WebAssembly.Module } | { task: string; input: unknown };

export type Reply =
  | { sort: "ready" | "taken" }
  | { sort: "progress"; share: number }
  | { sort: "interim"; value: unknown }
  | { sort: "done"; value: unknown; memory: number }
  | { sort: "failed"; failure: Failure };

/** How a task reports before it ends. */
export interface Reporter<Interim = never> {
  progress: (done: number, total: number) => void;
  interim: (value: Interim) => void;
}
