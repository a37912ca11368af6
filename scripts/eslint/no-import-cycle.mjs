import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

// The usual plug-ins pass over `import type`, and a circle of types is as hard to read as any other.

function importsOf(file, text = readFileSync(file, "utf8")) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const stem = resolve(dirname(file), fileName.replace(/\.js$/, ""));
    const target = fileName.startsWith(".") && [`${stem}.ts`, `${stem}.tsx`].find(existsSync);
    return target ? { target, pos } : [];
  });
}

function findPath(from, to, seen) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const { target } of importsOf(from)) {
    const rest = findPath(target, to, seen);
    if (rest) return [from, ...rest];
  }
}

export const noImportCycle = {
  meta: { type: "problem", schema: [] },
  create: ({ filename, sourceCode, cwd, report }) => ({
    Program() {
      const seen = new Set();
      for (const { target, pos } of importsOf(filename, sourceCode.text)) {
        const path = findPath(target, filename, seen)?.map((file) => relative(cwd, file));
        if (path) report({ loc: sourceCode.getLocFromIndex(pos), message: `Import circle: ${path.join(" → ")}.` });
      }
    },
  }),
};
