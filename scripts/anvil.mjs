import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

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
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = new Promise((resolve) => child.once("close", resolve)).then(() => void process.off("exit", kill));

  return new Promise((resolve, reject) => {
    let output = "";
    const listen = (chunk) => {
      output += chunk;
      const address = /Listening on (127\.0\.0\.1:\d+)\s/.exec(output)?.[1];
      if (!address) return;
      // The streams stay flowing: anvil logs each request, and would block on a full pipe.
      for (const stream of [child.stdout, child.stderr]) stream.off("data", listen).resume();
      resolve({ url: `http://${address}`, stop: () => (kill(), closed) });
    };
    child.stdout.on("data", listen);
    child.stderr.on("data", listen);
    child.once("error", reject);
    closed.then(() => reject(new Error(`anvil did not start on port ${port}: ${output.trim().slice(-400)}`)));
  });
}
