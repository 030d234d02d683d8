/** An error or a warning, or a note on the one before. Lines and columns count from 1. */
export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  file: string | null;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  code: string;
}

/** Its message is what the command line would print. */
export class MusterError extends Error {
  override name = "MusterError";

  constructor(
    message: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}

/** The rules do not compile. */
export class BadRules extends MusterError {
  override name = "BadRules";
}

/** A name, a value, a saved game or a shard is not acceptable. Nothing has changed. */
export class BadInput extends MusterError {
  override name = "BadInput";
}

/** The rules stop play: a requirement is not met, or something cannot be carried out. */
export class Fault extends MusterError {
  override name = "Fault";
}

/** A progress callback returned false. */
export class Cancelled extends MusterError {
  override name = "Cancelled";
}

/** The WebAssembly stopped in the middle of a call. Nothing works until `restart` has finished. */
export class Crashed extends MusterError {
  override name = "Crashed";
}

/** By the status of the C interface. */
export const errorOfStatus: Partial<Record<number, typeof MusterError>> = {
  1: BadInput,
  2: BadRules,
  3: BadInput,
  4: Fault,
  5: Cancelled,
};
