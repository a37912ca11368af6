import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { wallet } from "@cityofzion/neon-core";
import { neoCache, neoGo } from "./neo-build.mjs";

const PASSWORD = "test";
const QUICK_SCRYPT = { n: 2, r: 1, p: 1 };

/** One validator, no seeds and no peers, in memory. JSON is also YAML. */
function configOf({ magic, validator, walletPath, maxGas, address }) {
  return {
    ProtocolConfiguration: {
      Magic: magic,
      TimePerBlock: "100ms",
      MaxValidUntilBlockIncrement: 100,
      MaxBlockSystemFee: 1e13,
      StandbyCommittee: [validator.publicKey],
      ValidatorsCount: 1,
      SeedList: [],
      VerifyTransactions: true,
    },
    ApplicationConfiguration: {
      DBConfiguration: { Type: "inmemory" },
      P2P: { Addresses: ["127.0.0.1:0"], MinPeers: 0 },
      Relay: true,
      RPC: { Enabled: true, Addresses: [address], EnableCORSWorkaround: true, MaxGasInvoke: maxGas },
      Consensus: { Enabled: true, UnlockWallet: { Path: walletPath, Password: PASSWORD } },
    },
  };
}

/** Given port 0, neo-go does not say which port it took. */
async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

/**
 * Starts a chain on a free port of 127.0.0.1. It ends with `stop()`, or with this process.
 * `maxGas` is what one dry run may use; 10 is the C# node's default.
 */
export async function startNeoGo({ magic = 5507, maxGas = 10 } = {}) {
  if (!existsSync(neoGo)) throw new Error("neo-go has not been built. Run `npm run test:neo`.");
  const folder = mkdtempSync(join(neoCache, "node-"));
  const [walletPath, configPath] = [join(folder, "wallet.json"), join(folder, "config.yml")];
  const address = await freeAddress();
  const validator = new wallet.Account();
  await validator.encrypt(PASSWORD, QUICK_SCRYPT);
  writeFileSync(walletPath, JSON.stringify({ version: "1.0", scrypt: QUICK_SCRYPT, accounts: [validator.export()] }));
  writeFileSync(configPath, JSON.stringify(configOf({ magic, validator, walletPath, maxGas, address })));

  const child = spawn(neoGo, ["node", "--config-file", configPath], { stdio: ["ignore", "pipe", "pipe"] });
  const end = () => {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  };
  process.once("exit", end);
  const closed = new Promise((resolve) => child.once("close", resolve)).then(() => void process.off("exit", end));

  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (log = (log + chunk).slice(-400)));
  const url = `http://${address}`;
  const stop = () => (end(), closed);
  const giveUpAt = Date.now() + 60_000;
  while (!(await fetch(url, { method: "OPTIONS" }).catch(() => false))) {
    if (child.exitCode !== null || Date.now() > giveUpAt) {
      await stop();
      throw new Error(`neo-go did not start: ${log.trim()}`);
    }
    await setTimeout(25);
  }
  return { url, magic, validator, stop };
}
