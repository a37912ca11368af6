import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { type BrowserContextOptions, chromium } from "@playwright/test";
import { afterAll, onTestFinished } from "vitest";
import { launchOptions } from "../../scripts/browser.mjs";
import { npm, readJson, root } from "../../scripts/commands.mjs";
import { watchFaults } from "../support/page-faults";

const SOURCES = [
  "src",
  "scripts",
  "LICENSE",
  "README.md",
  "CONTRIBUTING.md",
  "docs",
  "registry",
  "CHANGELOG.md",
  ".npmrc",
  "package.json",
  "package-lock.json",
];
const BUILD_SETTINGS = ["tsconfig.json", "tsconfig.build.json", "tsup.config.ts"];
// A consumer's shell has none of what npm and vitest set for us.
const isOurs = /^(NODE_ENV|NODE_PATH|VITEST.*|TEST|MODE|DEV|PROD|SSR|BASE_URL|npm_(package|lifecycle|config_local).*)$/;
export const shell = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs.test(name))),
  NEXT_TELEMETRY_DISABLED: "1",
};

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "refundkit-package-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder outside the checkout, where nothing of ours can be resolved by accident. */
export const emptyFolder = () => mkdtempSync(join(scratch, "app-"));

export async function run(cwd: string, [program, ...args]: string[], env = {}): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...shell, ...env }, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

export const install = (cwd: string, packages: string[]) =>
  run(cwd, npm("install", "--prefer-offline", "--no-audit", "--no-fund", ...packages));

/** `name@version` as this repository pins it. */
export const pinned = (...names: string[]) =>
  names.map((name) => `${name}@${readJson(root, "package.json").devDependencies[name]}`);

/** The working tree, with no `dist`: npm has to build that. */
function copyOfSources(): string {
  const folder = emptyFolder();
  for (const name of [...SOURCES, ...BUILD_SETTINGS]) cpSync(join(root, name), join(folder, name), { recursive: true });
  return folder;
}

export async function packTarball(): Promise<string> {
  const folder = copyOfSources();
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const [{ filename }] = JSON.parse(await run(folder, npm("pack", "--json")));
  return join(folder, filename);
}

export async function makeGitUrl(): Promise<string> {
  const folder = copyOfSources();
  const git = (...args) => run(folder, ["git", "-c", "user.name=Test", "-c", "user.email=test@example.test", ...args]);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--message", "Working tree");
  return `git+file://${folder}`;
}

/** Runs one of the app's Node scripts until `stop`, and gives the address that it prints. */
export async function serve(cwd: string, args: string[], env = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...shell, ...env } });
  const closed = once(child, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    const listen = (text) => {
      const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((output += stripVTControlCharacters(`${text}`)));
      if (address) resolve(address[0]);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", listen);
    closed.then(() => reject(new Error(`The server stopped.\n${output}`)));
  });
  return { url, stop: () => (child.kill(), closed) };
}

/** A page in a Chromium that closes with the test. */
export async function openPage(options?: BrowserContextOptions) {
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  const page = await browser.newPage(options);
  return { page, faults: watchFaults(page) };
}
