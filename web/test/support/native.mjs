// The native program, which the page and the module have to agree with.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { root } from "../../bundling/places.mjs";

export const program = process.env.MUSTER_PROGRAM ?? join(root, "build/bin/muster");

/** Gives what it prints, and throws if it prints nothing. */
export function muster(options, { cwd = root, input = "" } = {}) {
  const done = spawnSync(program, options, { cwd, input, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!done.stdout) throw new Error(`muster ${options.join(" ")}: ${done.stderr ?? done.error}`);
  return done.stdout;
}

/** An empty one, which goes when the test ends. */
export function folderFor(test) {
  const folder = mkdtempSync(join(tmpdir(), "muster-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
