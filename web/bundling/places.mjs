import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const web = fileURLToPath(new URL("..", import.meta.url));
export const root = join(web, "..");
export const wasmFolder = join(root, "build/wasm/bin");
export const output = join(root, "build/web");
