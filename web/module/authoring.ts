// Jobs on the text of a ruleset.
import { compileOptions } from "./arguments.js";
import { Call } from "./call.js";
import { Handle, using } from "./handle.js";
import type { TestsData } from "./json.js";
import type { CompileOptions, Progress } from "./options.js";
import { Document } from "./results.js";

function textOfDocument(job: (call: Call) => number): string {
  return using(new Document(Call.with(job)), String);
}

export function version(): string {
  return Call.with(({ engine }) => engine.text(engine.invoke("muster_version")));
}

/** The ruleset's own text, tidied. */
export function formatRules(options: CompileOptions): string {
  return textOfDocument((call) => call.get("format_rules", compileOptions(call, options)));
}

/** Runs the tests that are written in a ruleset. Its diagnostics say why any failed. */
export function runTests(options: CompileOptions & { progress?: Progress }): Document<TestsData> {
  return Call.with(
    (call) =>
      new Document(
        call.get("test", compileOptions(call, options), call.progress(options.progress)),
      ),
  );
}

/** A commented scenario that builds on a shipped ruleset, and needs only its forces. */
export function newScenario(system: string): string {
  return textOfDocument((call) => call.get("new_scenario", call.text(system)));
}

/** Rows of Markdown or with tabs, between bars and in columns. It is null for any other text. */
export function alignTable(text: string): string | null {
  return textOfDocument((call) => call.get("align_table", call.text(text))) || null;
}

/** A file's bytes as the compiler reads them. A workbook or a picture is `BadInput`. */
export function readText(name: string, bytes: Uint8Array): string {
  return textOfDocument((call) =>
    call.get("read_text", call.text(name), call.bytes(bytes), bytes.length),
  );
}

/** The server of `muster lsp`, less the framing of its messages. */
export class LanguageServer extends Handle {
  constructor() {
    super(
      "editor",
      Call.with((call) => call.get("editor_open")),
    );
  }

  /** The files that it can read without their being open, by absolute path. */
  setFiles(files: Readonly<Record<string, string>>): void {
    this.call((call, self) => {
      call.run("editor_set_files", self, call.list(Object.entries(files).flat()));
    });
  }

  /** Takes the JSON of one message, and gives that of each to be sent in return. */
  receive(message: string): string[] {
    const json = this.call((call, self) =>
      call.getText("editor_receive", self, call.text(message)),
    );
    return (JSON.parse(json) as unknown[]).map((reply) => JSON.stringify(reply));
  }
}
