// Paths are from the project's root, where `make lint-web` runs it.
import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Text must stay text: build elements with dom.js.";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: MARKUP,
        })),
      ],
    },
  },
  {
    files: ["server/web/**"],
    ignores: ["server/web/kith.js"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["server/web/kith.js"], languageOptions: { globals: globals["shared-node-browser"] } },
  {
    files: ["api/bindings/js/package/**"],
    languageOptions: { globals: globals["shared-node-browser"] },
  },
  { files: ["api/bindings/js/demo/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**"],
    ignores: ["tests/server/load/**"],
    languageOptions: { globals: globals.node },
  },
  // Scripts for k6.
  {
    files: ["tests/server/load/**"],
    languageOptions: {
      globals: Object.fromEntries(
        ["__ENV", "__VU", "__ITER", "open", "console"].map((name) => [name, "readonly"]),
      ),
    },
  },
  // A test's callbacks may run in the page.
  {
    files: ["tests/server/web/**", "tests/api/js/**"],
    languageOptions: { globals: globals.browser },
  },
];
