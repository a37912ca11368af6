import { existsSync } from "node:fs";
import { findBrowser } from "./browser.mjs";
import { npm, readJson, root, runOrExit, tool } from "./commands.mjs";

function hasDependencies(folder) {
  try {
    // npm writes this last, so an install that was cut short has none.
    const installed = readJson(root, folder, "node_modules/.package-lock.json").packages;
    return Object.entries(readJson(root, folder, "package-lock.json").packages).every(
      ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
    );
  } catch {
    return false;
  }
}

/** Of the repository, or of a package in one of its folders. */
export function installDependencies(folder = ".") {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`This needs Node 20.19 or later, and is running on ${process.version}.`);
    process.exit(1);
  }
  if (hasDependencies(folder)) return;
  console.log("Installing dependencies…");
  // No dependency needs its script, and our own `prepare` would let a type error stop the tests from starting.
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  runOrExit(npm("ci", "--prefix", folder, ...flags), "The dependencies could not be installed.");
}

export async function installBrowser() {
  if (findBrowser()) return;
  const { chromium } = await import("@playwright/test");
  if (existsSync(chromium.executablePath())) return;
  console.log("Found no Chrome or Chromium. Fetching Playwright's…");
  runOrExit(
    tool("@playwright/test", "playwright", "install", "chromium"),
    "No browser could be fetched. Install Chrome or Chromium, or name one in CHROME_PATH.",
  );
}
