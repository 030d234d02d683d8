import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [{ ignores: ["out"] }, js.configs.recommended, ...typescript.configs.strict];
