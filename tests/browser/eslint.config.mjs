import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["book/assets/engine.js"] },
  js.configs.recommended,
  { files: ["book/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  {
    files: ["tests/**/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, ...globals.browser } },
  },
];
