// All that a worker can be asked to do. Each takes one value and a `Reporter`.
export * from "../editor/tasks.js";
export * from "../odds/tasks.js";
export * from "../play/tasks.js";
export * from "../tools/tasks.js";
