// The viewer's rules, applied to modules.
import viewerConfig from "../../viewer/eslint.config.js";

const TEST_GLOBALS = ["Buffer", "URL", "WebAssembly", "document", "fetch", "process"];

export default [
  ...viewerConfig,
  { languageOptions: { sourceType: "module" } },
  {
    // tsc does not read the tests, so eslint looks for their undefined names.
    files: ["tests/**/*.js"],
    languageOptions: {
      globals: Object.fromEntries(TEST_GLOBALS.map((name) => [name, "readonly"])),
    },
    rules: { "no-undef": "error" },
  },
];
