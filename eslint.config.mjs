import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build/", ".conda/"] },
    js.configs.recommended,
    { files: ["conformance/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
    // Tests hold functions that run in the browser.
    { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
    { files: ["tools/report/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
    { files: ["tools/report/**/*js"], rules: { "max-len": ["error", 120] } },
];
