import js from "@eslint/js";
import a11y from "eslint-plugin-jsx-a11y";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import ts from "typescript-eslint";
import { noImportCycle } from "./scripts/eslint/no-import-cycle.mjs";

const rooms = ["state", "copy", "sources", "store", "hooks", "components", "wagmi", "cli"];
const libraries = {
  react: ["react", "react-dom"],
  radix: ["@radix-ui/*", "@floating-ui/*", "class-variance-authority"],
  viem: ["viem", "viem/*"],
  wagmi: ["wagmi", "wagmi/*"],
};

/** Imports run one way: a room may import only the rooms and libraries named here. */
function room(path, allowed, ...morePatterns) {
  const name = path.split("/")[0];
  const closedRooms = rooms.filter((other) => other !== name && !allowed.includes(other));
  const closedLibraries = Object.keys(libraries).filter((library) => !allowed.includes(library));
  const message = `src/${path} may import only: ${allowed.join(", ") || "itself"}.`;
  const patterns = [
    { regex: `^(\\.\\./)+(${closedRooms.join("|")})(/|$)`, message },
    { group: ["refundkit", "refundkit/*", ...closedLibraries.flatMap((library) => libraries[library])], message },
    ...morePatterns,
  ];
  return { files: [`src/${path}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

const evmLayers = ["rpc", "time", "lens", "dialects", "read", "dry-run", "transactions", "history"];

/** Within the EVM source, a folder may import only those before it. */
function evmLayer(name, place) {
  const later = [...evmLayers.slice(place + 1), "source.js"];
  const message = `src/sources/evm/${name} may not import: ${later.join(", ")}.`;
  return room(`sources/evm/${name}`, ["state", "viem"], { regex: `^\\.\\./(${later.join("|")})(/|$)`, message });
}

// What a styled component can do, a host can do from the same parts.
const publicPartsOnly = {
  regex: "^\\.\\./(parts|popup)/",
  message: "A styled component is made of public parts. Import them from src/parts.ts.",
};

const words = "/[A-Za-z]/";
const spoken = "JSXAttribute[name.name=/^(alt|title|placeholder|aria-(label|description|valuetext))$/]";
const shown = `:matches(JSXElement, JSXFragment, ${spoken}) > JSXExpressionContainer`;
const literalText = [
  `JSXText[value=${words}]`,
  `CallExpression[callee.name="element"] > Literal[value=${words}]:not(:first-child)`,
  `${spoken} > Literal[value=${words}]`,
  `${shown} > Literal[value=${words}]`,
  `${shown} > :matches(ConditionalExpression, LogicalExpression) > Literal[value=${words}]`,
  `${shown} > TemplateLiteral > TemplateElement[value.raw=${words}]`,
].map((selector) => ({ selector, message: "Words that a person reads belong in src/copy." }));

export default ts.config(
  {
    ignores: [
      "**/dist",
      "**/.cache",
      "**/.next",
      "**/next-env.d.ts",
      "storybook-static",
      "test-results",
      "visual-report",
    ],
  },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  { files: ["**/*.{tsx,jsx}", "src/{hooks,components}/**"], ...a11y.flatConfigs.recommended },
  {
    files: ["**/*.{tsx,jsx}", "src/{hooks,components}/**"],
    plugins: { "react-hooks": hooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  { files: ["src/**"], rules: { "@typescript-eslint/explicit-module-boundary-types": "error" } },
  {
    files: ["src/**"],
    plugins: { local: { rules: { "no-import-cycle": noImportCycle } } },
    rules: { "local/no-import-cycle": "error" },
  },
  room("state", []),
  room("copy", ["state"]),
  room("store", ["state"]),
  room("store/history", ["state", "copy"]),
  room("sources", ["state"]),
  room("sources/evm", ["state", "viem"]),
  ...evmLayers.map(evmLayer),
  room("hooks", ["state", "copy", "store", "react"]),
  room("components", ["state", "copy", "hooks", "react", "radix"]),
  room("wagmi", ["state", "hooks", "sources", "react", "viem", "wagmi"]),
  room("components/styled", ["state", "copy", "hooks", "react", "radix"], publicPartsOnly),
  room("components/centre", ["state", "copy", "hooks", "react", "radix"], publicPartsOnly),
  room("cli", ["sources", "viem"]),
  { files: ["src/components/**"], rules: { "no-restricted-syntax": ["error", ...literalText] } },
);
