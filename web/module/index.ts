// All that the module offers, once its engine has been started.
export * from "./authoring.js";
export { BadInput, BadRules, Cancelled, Crashed, Fault, MusterError } from "./errors.js";
export type { Diagnostic } from "./errors.js";
export * from "./game.js";
export type * from "./json.js";
export type * from "./options.js";
export { Answers, type Inputs, type RowOptions } from "./query.js";
export { merge, Results, Sweep, Tuning, type Best, type Document } from "./results.js";
export * from "./ruleset.js";
export { FIRST_WORD, Table, type Column } from "./table.js";
export * from "./umpire.js";
