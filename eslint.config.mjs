import js from "@eslint/js";
import globals from "globals";

// A .js file runs in the browser and a .mjs file runs in Node.
export default [
  { ignores: ["bin/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["test/**/*.js", "internal/dashboard/**/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["extension/**/*.js"], languageOptions: { sourceType: "module", globals: globals.webextensions } },
  {
    // The engine's files are joined into one scope. Only tsc sees them together, so it checks their shared names.
    files: ["cdp/page/js/engine/*.js"],
    rules: {
      "no-undef": "off",
      "prefer-const": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
