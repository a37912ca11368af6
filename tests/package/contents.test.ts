import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { beforeAll, expect, test } from "vitest";
import { readJson, root, tool } from "../../scripts/commands.mjs";
import { emptyFolder, install, packTarball, pinned, run } from "./consumer";

const app = emptyFolder();
const installed = join(app, "node_modules/refundkit");
const locales = readdirSync(join(root, "src/copy/locales")).map((name) => name.replace(/\.ts$/, ""));
let tarball: string;

beforeAll(async () => {
  tarball = await packTarball();
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await install(app, [tarball, ...pinned("react", "react-dom", "viem")]);
});

const evaluate = (code: string, ...flags: string[]) =>
  run(app, [process.execPath, ...flags, "--input-type=module", "--eval", code]);

/** The modules that a consumer's bundle holds for these exports: all of them, and those that load with the page. */
async function bundled(entry: string) {
  const input = join(app, "entry.js");
  writeFileSync(input, entry);
  const { output } = await build({
    root: app,
    configFile: false,
    logLevel: "error",
    build: { write: false, rolldownOptions: { input, preserveEntrySignatures: "strict" } },
  });
  const chunks = output.filter(({ type }) => type === "chunk");
  const withImports = (chunk) => [
    chunk,
    ...chunks.filter(({ fileName }) => chunk.imports.includes(fileName)).flatMap(withImports),
  ];
  const modulesOf = (some) =>
    some.flatMap(({ modules }) => Object.keys(modules).filter((id) => modules[id].renderedLength));
  return { all: modulesOf(chunks), atFirst: modulesOf(withImports(chunks.find(({ isEntry }) => isEntry))) };
}

const matching = (modules: string[], pattern: RegExp) =>
  modules.map((id) => id.slice(app.length)).filter((id) => pattern.test(id));

test("publint finds nothing", async () => {
  await run(app, tool("publint", "publint", "run", tarball, "--strict"));
});

test("the types resolve for every entry", async () => {
  const flags = ["--profile", "esm-only", "--exclude-entrypoints", "styles.css", "--no-definitely-typed"];
  await run(app, tool("@arethetypeswrong/cli", "attw", tarball, ...flags));
});

test("every name that the sources import by is exported", () => {
  const names = Object.keys(readJson(root, "tsconfig.json").compilerOptions.paths).filter((name) =>
    name.startsWith("refundkit"),
  );
  const exported = Object.keys(readJson(installed, "package.json").exports).map((path) => `refundkit${path.slice(1)}`);
  expect(exported).toEqual(expect.arrayContaining(names));
});

test("every entry that needs no wagmi loads in Node", async () => {
  const entries = [
    "",
    "/parts",
    "/conformance",
    "/core",
    "/evm",
    "/neo",
    "/testing",
    ...locales.map((name) => `/locales/${name}`),
  ];
  await evaluate(entries.map((entry) => `import "refundkit${entry}";`).join(""));
});

test.each([".", "./parts", "./wagmi"])('the entry %s begins with "use client"', (entry) => {
  const file = readJson(installed, "package.json").exports[entry].default;
  expect(readFileSync(join(installed, file), "utf8")).toMatch(/^"use client";/);
});

test("core works under the react-server condition", async () => {
  const code = `
    import { createRefundStore } from "refundkit/core";
    import { evmSource } from "refundkit/evm";
    import { demoSource } from "refundkit/testing";
    const store = createRefundStore({ source: demoSource() });
    console.log(JSON.stringify(store.dehydrate()), typeof evmSource);
    store.destroy();`;
  expect(await evaluate(code, "--conditions=react-server")).toMatch(/^\{"version":1.*\} function/);
});

test("core and neo bring no other package but the hashes", async () => {
  const { all } = await bundled('export * from "refundkit/core"; export { neoSource } from "refundkit/neo";');
  expect(matching(all, /refundkit\/dist\/store\//)).not.toEqual([]);
  expect(matching(all, /node_modules\/(?!refundkit\/|@noble\/hashes\/)/)).toEqual([]);
});

test("a badge-only import holds no dialog, no viem and no other locale", async () => {
  const { all } = await bundled('export { RefundBadge, RefundProvider } from "refundkit";');
  expect(matching(all, /styled\/badge/)).toHaveLength(1);
  expect(matching(all, /dialog|modal|tooltip|viem|locales/)).toEqual([]);
});

test("what places a tooltip loads after the page", async () => {
  const { all, atFirst } = await bundled('export * from "refundkit";');
  const placing = /@floating-ui\//;
  expect(matching(all, placing)).not.toEqual([]);
  expect(matching(atFirst, placing)).toEqual([]);
});

test("a locale brings no other", async () => {
  const { all } = await bundled('export * as german from "refundkit/locales/de";');
  expect(matching(all, /locales\//)).toEqual(["/node_modules/refundkit/dist/copy/locales/de.js"]);
});
