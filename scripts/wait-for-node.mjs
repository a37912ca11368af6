/**
 * Waits until a node that has just been spawned prints its address. It ends with `stop()`, or with this process.
 * @param {import("node:child_process").ChildProcess} child
 * @param {RegExp} announcement captures the host and port
 * @param {string} failure what to say if it ends first
 * @returns {Promise<{ url: string, stop: () => Promise<void> }>}
 */
export function waitForNode(child, announcement, failure) {
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = new Promise((resolve) => child.once("close", resolve)).then(() => void process.off("exit", kill));

  return new Promise((resolve, reject) => {
    let output = "";
    const listen = (chunk) => {
      output += chunk;
      const address = announcement.exec(output)?.[1];
      if (!address) return;
      // The streams stay flowing: a node logs each request, and would block on a full pipe.
      for (const stream of [child.stdout, child.stderr]) stream.off("data", listen).resume();
      resolve({ url: `http://${address}`, stop: () => (kill(), closed) });
    };
    child.stdout.on("data", listen);
    child.stderr.on("data", listen);
    child.once("error", reject);
    closed.then(() => reject(new Error(`${failure}: ${output.trim().slice(-400)}`)));
  });
}
