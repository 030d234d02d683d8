// How long an author waits: for `muster check` as a whole process, and for diagnostics after an edit.
import { execFileSync } from "node:child_process";
import console from "node:console";
import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { URL, fileURLToPath } from "node:url";
import { connect, root } from "./client.mjs";

async function report(title, job) {
  const times = [];
  for (let run = 0; run < 101; ++run) {
    const start = performance.now();
    await job(run);
    times.push(performance.now() - start);
  }
  times.sort((one, other) => one - other);
  console.log(`${title}: median ${times[50].toFixed(1)} ms, slowest ${times[100].toFixed(1)} ms`);
}

const file = new URL("rulesets/cwb/gettysburg.rules", root);
const program = fileURLToPath(new URL("build/bin/muster", root));
await report("muster check", () => execFileSync(program, ["check", fileURLToPath(file)]));
const editor = await connect();
const text = readFileSync(file, "utf8");
await editor.open(file.href, text);
await report("diagnostics after an edit", (run) => editor.edit(file.href, `${text}measure m = ${run}\n`));
await editor.close();
