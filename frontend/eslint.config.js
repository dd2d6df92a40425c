import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

// Imports point down: app -> features -> analysis, api, ui. A feature never imports another.
function layer(folder, forbidden) {
  const patterns = [
    { group: forbidden.map((name) => `@/${name}/*`), message: "Imports point down the layers." },
    { group: ["../../*"], message: "Reach other layers through @/." },
    { regex: "^\\.\\./(app|features|analysis|api|ui)/", message: "Reach other layers through @/." },
  ];
  return { files: [`src/${folder}`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default typescript.config(
  { ignores: ["dist", "test-results", "playwright-report", "**/*.gen.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "JSXAttribute[name.name='dangerouslySetInnerHTML'], [property.name='innerHTML']",
          message: "Names come from users and must stay text.",
        },
      ],
    },
  },
  layer("features/**", ["app", "features"]),
  {
    files: ["src/features/*/*.{ts,tsx}"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            { group: ["../*", "@/app/*", "@/features/*"], message: "Features stand alone." },
          ],
        },
      ],
    },
  },
  // Playwright reads a fixture's needs from its first parameter, even when there are none.
  { files: ["e2e/**"], rules: { "no-empty-pattern": "off" } },
  layer("ui/**", ["app", "features"]),
  layer("analysis/**", ["app", "features", "ui"]),
  layer("api/**", ["app", "features", "ui", "analysis"]),
  {
    files: ["scripts/*.js"],
    languageOptions: { globals: { process: "readonly", URL: "readonly" } },
  },
);
