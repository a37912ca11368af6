import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/commands.mjs";
import { readExports } from "../../scripts/docs/exports.mjs";
import { generatedPages } from "../../scripts/docs/pages.mjs";
import { pagesIn } from "../support/code-blocks";

const entries = readExports();
const read = (page) => readFileSync(join(root, page), "utf8");

test("the reference and the tables of props are as `npm run docs` writes them", async () => {
  const stale = (await generatedPages(entries)).filter(({ path, content }) => readFileSync(path, "utf8") !== content);
  expect(stale.map(({ path }) => relative(root, path))).toEqual([]);
});

test("every public function and component has a doc comment with an example", () => {
  const all = entries
    .flatMap(({ exports }) => exports)
    .filter(({ kind }) => kind === "function" || kind === "component");
  const hasExample = ({ comment, examples, members }) =>
    members?.some(hasExample) ?? (!!comment && examples.length > 0);
  expect(all.length).toBeGreaterThan(50);
  expect(all.filter((each) => !hasExample(each)).map(({ name }) => name)).toEqual([]);
});

test("the doc comments' examples compile", { timeout: 120_000 }, () => {
  mkdirSync(join(root, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(root, ".cache/examples-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = entries.flatMap((own) => {
    // An example leaves out its imports. A name means what its own entry exports, or else what another does.
    const homes = new Map([...entries, own].flatMap(({ entry, exports }) => exports.map(({ name }) => [name, entry])));
    const examples = own.exports
      .flatMap((each) => [each, ...(each.members ?? [])])
      .flatMap(({ name, examples }) => examples.map((code) => ({ name, code })));
    return examples.map(({ name, code }, index) => {
      const used = [...homes].filter(([name]) => new RegExp(`(?<![.\\w])${name}\\b`).test(code));
      const imports = used.map(([name, entry]) => `import { ${name} } from "${entry}";`).join("");
      const path = join(folder, `${own.entry.replace("/", "-")}-${name}-${index}.tsx`);
      writeFileSync(path, `${imports}\nexport async function example() {\n${code}\n}`);
      return path;
    });
  });

  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root, {}, join(root, "tsconfig.json"));
  const program = ts.createProgram([...files, join(root, "tests/support/example-names.d.ts")], {
    ...options,
    verbatimModuleSyntax: false,
  });
  const problems = files.flatMap((path) => {
    const source = program.getSourceFile(path);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ messageText }) => `${relative(folder, path)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
  });
  expect(problems).toEqual([]);
});

test("every link to a heading finds it", () => {
  const headingsOf = (page) =>
    [...read(page).matchAll(/^#+ (.+)/gm)].map(([, text]) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const dead = [...pagesIn(root), "CONTRIBUTING.md"].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g)]
      .filter(([, file, heading]) => !headingsOf(file ? posix.join(page, "..", file) : page).includes(heading))
      .map(([link]) => `${page}: ${link}`),
  );
  expect(dead).toEqual([]);
});

test("every error code has a heading in the troubleshooting page", () => {
  const { signature } = entries.flatMap(({ exports }) => exports).find(({ name }) => name === "RefundErrorCode");
  const headings = [...read("docs/troubleshooting.md").matchAll(/^### `(.+)`/gm)].map(([, code]) => code);
  expect(headings.sort()).toEqual([...signature.matchAll(/"(.+?)"/g)].map(([, code]) => code).sort());
});
