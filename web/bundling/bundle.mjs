import { join } from "node:path";

import { build } from "esbuild";

import { wasmFolder, web } from "./places.mjs";

/** Each of the values is the default export of a module of that name. */
export async function bundle(entry, options, values = {}) {
  const madeUp = {
    name: "values",
    setup(bundler) {
      bundler.onResolve({ filter: /^#/ }, ({ path }) => {
        if (path === "#emscripten") return { path: join(wasmFolder, "engine.mjs") };
        return path in values ? { path, namespace: "values" } : undefined;
      });
      bundler.onLoad({ filter: /.*/, namespace: "values" }, ({ path }) => ({
        contents: `export default ${JSON.stringify(values[path])}`,
      }));
    },
  };
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: web,
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
    legalComments: "none",
    // Safari had neither vectors in WebAssembly nor DecompressionStream before this.
    target: ["chrome110", "firefox115", "safari16.4"],
    // Emscripten would look there for the WebAssembly, if it were not given that.
    define: { "import.meta.url": '"about:blank"' },
    plugins: [madeUp],
    ...options,
  });
  const written = (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text;
  return { script: written(".js"), style: written(".css"), inputs: Object.keys(metafile.inputs) };
}
