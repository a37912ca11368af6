import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../commands.mjs";
import { STORYBOOK_INPUTS } from "./storybook.mjs";

// A clone of a pull request often has no local main.
const MAIN_BRANCHES = ["main", "origin/main", "master", "origin/master"];

function git(...args) {
  return execFileSync("git", args, { cwd: root, maxBuffer: Infinity, stdio: ["ignore", "pipe", "ignore"] });
}

/** The commit that a ref names, by default that of the main branch. */
export function resolveRef(given) {
  for (const name of given === undefined ? MAIN_BRANCHES : [given]) {
    try {
      return { name, commit: `${git("rev-parse", "--verify", "--end-of-options", `${name}^{commit}`)}`.trim() };
    } catch {
      continue;
    }
  }
  throw new Error(`git knows no "${given ?? "main"}" here. Fetch it, or name another with --against <ref>.`);
}

/** Lends `use` a copy of a commit's Storybook. It lies inside the checkout, so that it finds the same node_modules. */
export async function withTreeOf({ name, commit }, use) {
  const paths = `${git("ls-tree", "-r", "-z", "--name-only", commit, "--", ...STORYBOOK_INPUTS)}`.split("\0");
  if (!paths.some((path) => path.startsWith(".storybook/"))) {
    throw new Error(`"${name}" has no Storybook to compare with. Name a later commit with --against <ref>.`);
  }
  mkdirSync(join(root, ".cache"), { recursive: true });
  const tree = mkdtempSync(join(root, ".cache/ref-"));
  try {
    for (const path of paths.filter(Boolean)) {
      mkdirSync(dirname(join(tree, path)), { recursive: true });
      writeFileSync(join(tree, path), git("cat-file", "blob", `${commit}:${path}`));
    }
    return await use(tree);
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
}
