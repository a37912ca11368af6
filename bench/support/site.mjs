import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import react from "@vitejs/plugin-react";
import { build, preview } from "vite";
import { aliases } from "../../scripts/aliases.mjs";
import { launchOptions } from "../../scripts/browser.mjs";

const root = join(import.meta.dirname, "../pages");
const outDir = join(import.meta.dirname, "../../.cache/bench");

/** Builds the pages for production, and serves them with each chain at /rpc/<id>, so that no preflight is timed. */
export async function startSite(chains) {
  const input = readdirSync(root).flatMap((file) => (file.endsWith(".html") ? join(root, file) : []));
  const proxy = Object.fromEntries(chains.map(({ id, url }) => [`/rpc/${id}`, url]));
  const config = {
    root,
    configFile: false,
    logLevel: "error",
    plugins: [react()],
    resolve: { alias: aliases },
    build: { outDir, emptyOutDir: true, minify: !process.env.PROFILE, rolldownOptions: { input } },
    preview: { host: "127.0.0.1", port: 0, proxy },
  };
  await build(config);
  const server = await preview(config);
  const browser = await chromium.launch(launchOptions());

  const traffic = () => ({
    requests: chains.reduce((sum, chain) => sum + chain.traffic.requests, 0),
    bytes: chains.reduce((sum, chain) => sum + chain.traffic.bytes, 0),
  });

  /** Opens a page in a new context, with its scripts loaded and nothing rendered. */
  async function open(name) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.on("pageerror", (error) => console.error(error));
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.goto(`${server.resolvedUrls.local[0]}${name}.html`, { waitUntil: "networkidle" });
    const metric = async (wanted) =>
      (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === wanted).value;

    return {
      page,
      devtools,
      /** What the action returns, with the main thread's milliseconds and the traffic that it took. */
      async cost(action) {
        const [busy, before] = [await metric("TaskDuration"), traffic()];
        const result = await action();
        const after = traffic();
        const mainThread = ((await metric("TaskDuration")) - busy) * 1000;
        return { ...result, mainThread, requests: after.requests - before.requests, bytes: after.bytes - before.bytes };
      },
      async heap() {
        await devtools.send("HeapProfiler.collectGarbage");
        return (await metric("JSHeapUsedSize")) / 1e6;
      },
    };
  }

  return { open, version: browser.version(), stop: () => Promise.all([browser.close(), server.close()]) };
}
