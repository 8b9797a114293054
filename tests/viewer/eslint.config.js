import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc checks for undefined names, because it knows that the page's scripts share one scope.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "max-lines-per-function": ["error", 60],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from users' files must stay text.",
        })),
      ],
    },
  },
  { files: ["src/**"], languageOptions: { sourceType: "script" } },
];
