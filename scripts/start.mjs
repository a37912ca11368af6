import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { root, tool } from "./commands.mjs";
import { installDependencies } from "./install.mjs";

const HOST = "127.0.0.1";

async function isFree(port) {
  const server = createServer().listen(port, HOST);
  try {
    await once(server, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return false;
    throw error;
  }
  await once(server.close(), "close");
  return true;
}

async function portFor(name, usual) {
  let port = usual;
  while (!(await isFree(port))) port++;
  if (port !== usual) console.log(`Port ${usual} is taken, so ${name} gets ${port}.`);
  return port;
}

async function startStorybook(port) {
  const flags = ["--exact-port", "--ci", "--quiet", "--disable-telemetry", "--no-version-updates"];
  const [program, ...args] = tool("storybook", "storybook", "dev", "--host", HOST, "--port", `${port}`, ...flags);
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (output = (output + text).slice(-4000)));
  process.once("exit", () => child.kill("SIGKILL"));
  child.once("close", () => {
    console.error(`Storybook stopped.\n${output}`);
    process.exit(1);
  });

  const url = `http://${HOST}:${port}/`;
  const isServing = () =>
    fetch(`${url}iframe.html`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isServing())) await delay(250);
  return url;
}

async function startShop(chainPort, port) {
  const { runnerImport } = await import("vite");
  const { module: shop } = await runnerImport(join(root, "scripts/shop/index.ts"));
  const { catalog } = await shop.stockChain({ port: chainPort });
  return { chainUrl: catalog.rpcUrl, shopUrl: await shop.serveSource(catalog, port) };
}

installDependencies();

// Each child is ended by a handler for "exit".
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
// The shell that npm puts in between does not always pass a signal on.
const parent = process.ppid;
setInterval(() => process.ppid !== parent && process.exit(0), 500);

console.log("Starting a local chain, the shop and Storybook…");
const [storybookUrl, { chainUrl, shopUrl }] = await Promise.all([
  startStorybook(await portFor("Storybook", 6006)),
  startShop(await portFor("the chain", 8545), await portFor("the shop", 5173)),
]);
console.log(`
  Storybook  ${storybookUrl}
  Shop       ${shopUrl}
  Chain      ${chainUrl}

Press Ctrl-C to stop.`);
