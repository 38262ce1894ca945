import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/dist/", ".venv/"] },
  js.configs.recommended,
  { rules: { curly: "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["editors/**"], languageOptions: { globals: globals.node } },
  { files: ["zxbasic/**"], languageOptions: { globals: globals.browser } },
  { files: ["zxbasic/**/prepare.js", "tests/**"], languageOptions: { globals: globals.node } },
];
