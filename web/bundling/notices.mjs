// The licences of all that is built into the module and the page.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { root, web } from "./places.mjs";

const relinking = `GMP is linked into the WebAssembly under version 3 of the GNU Lesser General Public License, and is
copyright the Free Software Foundation. Its source is that of Debian's package gmp, unchanged. To use another
GMP, take Muster's source, build that GMP as tools/web-toolchain does, and run tools/build --web.`;

function notice(name, ...texts) {
  return `${name}\n${"=".repeat(name.length)}\n\n${texts.map((text) => text.trim()).join("\n\n")}\n\n\n`;
}

function read(...path) {
  return readFileSync(join(...path), "utf8");
}

function folderIn(parent, start) {
  const folders = readdirSync(parent, { withFileTypes: true }).filter((each) => each.isDirectory());
  return join(parent, folders.find(({ name }) => name.startsWith(start)).name);
}

export function libraryNotices() {
  const toolchain = process.env.MUSTER_WEB_TOOLCHAIN;
  const source = (name, file) => read(folderIn(join(toolchain, "sources"), name), file);
  const debian = (name) => read("/usr/share/doc", name, "copyright");
  const emscripten = folderIn(join(toolchain, "emscripten/lib"), "emscripten");
  return [
    notice("Muster", read(root, "LICENSE")),
    notice("GMP", relinking, source("gmp", "COPYING.LESSERv3"), source("gmp", "COPYINGv3")),
    notice("ANTLR", source("antlr4", "LICENSE.txt")),
    notice("cmark-gfm", source("cmark-gfm", "COPYING")),
    notice("fmt", source("fmtlib", "LICENSE.rst")),
    notice("utf8proc", source("utf8proc", "LICENSE.md")),
    notice("fast_float", debian("libfast-float-dev")),
    notice("JSON for Modern C++", debian("nlohmann-json3-dev")),
    notice("xxHash", debian("libxxhash-dev")),
    notice("Emscripten", read(emscripten, "LICENSE")),
    notice("musl", read(emscripten, "system/lib/libc/musl/COPYRIGHT")),
  ].join("");
}

/** For each npm package that one of a bundle's inputs is in. */
export function packageNotices(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .map((folder) => {
      const licences = readdirSync(join(web, folder)).filter((name) => /^licen[cs]e/i.test(name));
      const { name, license } = JSON.parse(read(web, folder, "package.json"));
      return notice(name, license, ...licences.map((file) => read(web, folder, file)));
    })
    .join("");
}
