import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc checks names, and knows which the page's scripts share.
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
