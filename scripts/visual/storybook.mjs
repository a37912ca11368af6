import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { preview } from "vite";
import { root, tool } from "../commands.mjs";

/** All that a Storybook build reads from a tree. */
export const STORYBOOK_INPUTS = [
  ".storybook",
  "src",
  "stories",
  "scripts/aliases.mjs",
  "tsconfig.json",
  "package.json",
];

const builds = join(root, ".cache/storybook");
const KEEP_FOR = 24 * 3_600_000;

/** Builds a tree's Storybook, unless the very same files have been built before. Returns the folder. */
async function buildStorybook(tree) {
  const folder = join(builds, fingerprint(tree));
  if (existsSync(folder)) return folder;
  mkdirSync(builds, { recursive: true });
  dropOldBuilds();
  const draft = mkdtempSync(`${folder}-`);
  const [node, ...command] = tool(
    "storybook",
    "storybook",
    "build",
    "--quiet",
    "--disable-telemetry",
    "--output-dir",
    draft,
  );
  try {
    await promisify(execFile)(node, command, { cwd: tree, maxBuffer: Infinity });
    // Another process may have built the same files meanwhile.
    if (!existsSync(folder)) renameSync(draft, folder);
  } catch (cause) {
    throw new Error(`Storybook does not build in ${tree}:\n${cause.stdout ?? ""}${cause.stderr ?? cause}`, { cause });
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** Serves a folder on a free loopback port. */
export async function serve(folder) {
  const options = { configFile: false, logLevel: "silent", appType: "mpa", root: folder, build: { outDir: folder } };
  const server = await preview({ ...options, preview: { host: "127.0.0.1", port: 0 } });
  return { url: `http://127.0.0.1:${server.httpServer.address().port}`, close: () => server.close() };
}

/** A tree's Storybook, built and served, with the stories and docs pages in its index. */
export async function serveStorybook(tree = root) {
  const folder = await buildStorybook(tree);
  const entries = Object.values(JSON.parse(readFileSync(join(folder, "index.json"), "utf8")).entries);
  const ofType = (wanted) => entries.filter(({ type }) => type === wanted);
  return { ...(await serve(folder)), folder, stories: ofType("story"), docs: ofType("docs") };
}

function fingerprint(tree) {
  const hash = createHash("sha256").update(readFileSync(join(root, "package-lock.json")));
  const add = (path) => {
    if (statSync(path).isFile()) hash.update(`\0${relative(tree, path)}\0`).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) add(join(path, name));
  };
  STORYBOOK_INPUTS.map((input) => join(tree, input))
    .filter(existsSync)
    .forEach(add);
  return hash.digest("hex").slice(0, 16);
}

function dropOldBuilds() {
  for (const folder of readdirSync(builds).map((name) => join(builds, name))) {
    const age = Date.now() - statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
    if (age > KEEP_FOR) rmSync(folder, { recursive: true, force: true });
  }
}
