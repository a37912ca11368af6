import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = new URL("../", import.meta.url);
const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", root), "utf8")).compilerOptions;

/** Vite aliases that let tests, stories and examples import the source by its public names. */
export const aliases = Object.entries(paths).map(([name, [target]]) => ({
  find: new RegExp(`^${name.replace("*", "(.+)")}$`),
  replacement: fileURLToPath(new URL(target, root)).replace("*", "$1"),
}));
