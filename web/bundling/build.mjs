// Writes the module and the page to build/web, from the WebAssembly in build/wasm.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { bundle } from "./bundle.mjs";
import { manual, shippedFiles } from "./content.mjs";
import { html } from "./html.mjs";
import { libraryNotices, packageNotices } from "./notices.mjs";
import { output, root, wasmFolder, web } from "./places.mjs";

const wasm = gzipSync(readFileSync(join(wasmFolder, "engine.wasm")), { level: 9 }).toString(
  "base64",
);

async function writeModule() {
  const { script } = await bundle("module/muster.ts", { format: "esm" }, { "#wasm": wasm });
  const banner = "// Muster is under the MIT licence. NOTICES.txt has those of its libraries.\n";
  writeFileSync(join(output, "muster.mjs"), banner + script);
  const types = ["--emitDeclarationOnly", "--noCheck", "--outDir", join(output, "types")];
  const tsc = join(web, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", join(web, "module"), ...types], {
    stdio: "inherit",
  });
  writeFileSync(join(output, "muster.d.mts"), 'export * from "./types/muster.js";\n');

  const project = readFileSync(join(root, "CMakeLists.txt"), "utf8");
  const [, version, description] = /VERSION (\S+) LANGUAGES .*\s+DESCRIPTION "(.*)"/.exec(project);
  const manifest = {
    name: "muster-rules",
    version,
    description,
    license: "MIT AND LGPL-3.0-or-later",
    type: "module",
    exports: { ".": { types: "./muster.d.mts", default: "./muster.mjs" } },
    files: ["muster.mjs", "muster.d.mts", "types", "NOTICES.txt"],
    engines: { node: ">=20" },
  };
  writeFileSync(join(output, "package.json"), JSON.stringify(manifest, null, 2) + "\n");
  writeFileSync(join(output, "NOTICES.txt"), libraryNotices());
  copyFileSync(join(root, "LICENSE"), join(output, "LICENSE"));
  copyFileSync(join(root, "docs/javascript.md"), join(output, "README.md"));
}

async function writePage() {
  const worker = await bundle("page/work/worker.ts", { format: "iife" });
  const page = await bundle(
    "page/main.tsx",
    { format: "iife" },
    { "#worker": worker.script, "#shipped": shippedFiles(), "#manual": manual() },
  );
  const notices = libraryNotices() + packageNotices([...worker.inputs, ...page.inputs]);
  const packed = { engine: wasm, notices: gzipSync(notices).toString("base64") };
  writeFileSync(join(output, "index.html"), html(page, packed));
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
await writeModule();
await writePage();
