import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { waitForNode } from "./wait-for-node.mjs";

/** The npm wrapper exits with 0 when anvil fails, so the platform package's binary is run directly. */
function anvilBinary() {
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const manifest = createRequire(import.meta.url).resolve(`@foundry-rs/anvil-${platform}/package.json`);
  return join(dirname(manifest), "bin", process.platform === "win32" ? "anvil.exe" : "anvil");
}

/**
 * Starts a node on 127.0.0.1, by default on a free port. It ends with `stop()`, or with this process.
 * @param {{ port?: number, args?: string[] }} [options]
 * @returns {Promise<{ url: string, stop: () => Promise<void> }>}
 */
export function startAnvil({ port = 0, args = [] } = {}) {
  const child = spawn(anvilBinary(), ["--host", "127.0.0.1", "--port", String(port), ...args], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  return waitForNode(child, /Listening on (127\.0\.0\.1:\d+)\s/, `anvil did not start on port ${port}`);
}
