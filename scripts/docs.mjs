// Writes the API reference and the tables of props from the source: npm run docs
import { writeFileSync } from "node:fs";
import { readExports } from "./docs/exports.mjs";
import { generatedPages } from "./docs/pages.mjs";

for (const { path, content } of await generatedPages(readExports())) writeFileSync(path, content);
