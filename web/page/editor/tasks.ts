// What a worker does for the editor.
import {
  alignTable,
  formatRules,
  LanguageServer,
  newScenario,
  readText,
  type CompileOptions,
} from "../../module/index.js";

let server: LanguageServer | undefined;

/** The files are those that are not open in the editor, if they have changed. */
export function tellServer(input: { message: string; files?: Record<string, string> }): string[] {
  server ??= new LanguageServer();
  if (input.files) server.setFiles(input.files);
  return server.receive(input.message);
}

export function format(source: CompileOptions): string {
  return formatRules(source);
}

/** What was pasted, lined up with the rows above and below it. Null if it is no table. */
export function align(input: { above: string; pasted: string; below: string }): string | null {
  const rows = alignTable(input.pasted);
  return rows && (alignTable(input.above + rows + input.below) ?? input.above + rows + input.below);
}

export function decode(file: { name: string; bytes: Uint8Array }): string {
  return readText(file.name, file.bytes).replace(/^\uFEFF/, "");
}

export function startFrom(system: string): string {
  return newScenario(system);
}
