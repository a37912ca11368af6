import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/commands.mjs";

/** The manual's pages, named from the folder that holds README.md and docs. */
export function pagesIn(folder: string): string[] {
  const pages = readdirSync(join(folder, "docs"), { recursive: true }).filter((name) => name.endsWith(".md"));
  return ["README.md", "CHANGELOG.md", ...pages.map((name) => `docs/${name.replaceAll("\\", "/")}`)];
}

/** The ts and tsx blocks of a Markdown file, each with the line of its opening fence. */
export function codeBlocks(file: string) {
  const text = readFileSync(join(root, file), "utf8");
  return [...text.matchAll(/^ *```(tsx?)\b.*\n([^]*?)^ *```/gm)].map(({ 1: language, 2: code, index }) => ({
    file,
    language,
    code,
    line: text.slice(0, index).split("\n").length,
  }));
}
