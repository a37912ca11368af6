import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./commands.mjs";
import { waitForNode } from "./wait-for-node.mjs";

const VERSION = "1.17.12";
const cache = join(root, ".cache/geth");
// Nothing but JSON-RPC, and that on this machine alone.
const FLAGS = `--dev --dev.gaslimit 100000000 --cache 128 --nodiscover --maxpeers 0 --nat none --ipcdisable --pcscdpath=
  --authrpc.port 0 --http --http.addr 127.0.0.1 --http.port 0 --http.api eth,net,web3,debug`.split(/\s+/);

/** A geth of the pinned version, from the cache or from PATH. */
function findGeth() {
  return [join(cache, "geth"), "geth"].find((program) =>
    spawnSync(program, ["version"], { encoding: "utf8" }).stdout?.includes(`Version: ${VERSION}-`),
  );
}

export function installGeth() {
  if (findGeth()) return;
  console.log(`Building geth ${VERSION}, which takes some minutes the first time…`);
  const env = { ...process.env, CGO_ENABLED: "0", GOBIN: cache };
  execFileSync("go", ["install", `github.com/ethereum/go-ethereum/cmd/geth@v${VERSION}`], { env, stdio: "inherit" });
}

/**
 * Starts a development chain on which `accounts` are rich. It ends with `stop()`, or with this process.
 * @param {{ accounts: string[], isAmsterdam: boolean }} options
 */
export async function startGeth({ accounts, isAmsterdam }) {
  const geth = findGeth();
  if (!geth) throw new Error(`There is no geth ${VERSION}. \`npm run test:real\` builds it.`);
  const genesis = JSON.parse(execFileSync(geth, ["--dev", "dumpgenesis"], { encoding: "utf8", stdio: "pipe" }));
  genesis.gasLimit = `0x${(100_000_000).toString(16)}`;
  for (const account of accounts) genesis.alloc[account] = { balance: String(10n ** 22n) };
  // `--dev` runs every fork that geth knows of.
  delete genesis.config.bogotaTime;
  if (!isAmsterdam) delete genesis.config.amsterdamTime;

  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "chain-"));
  writeFileSync(join(folder, "genesis.json"), JSON.stringify(genesis));
  execFileSync(geth, ["--datadir", folder, "init", join(folder, "genesis.json")], { stdio: "pipe" });
  const child = spawn(geth, ["--datadir", folder, ...FLAGS]);
  child.once("close", () => rmSync(folder, { recursive: true, force: true }));
  return waitForNode(child, /HTTP server started +endpoint=(127\.0\.0\.1:\d+) auth=false/, "geth did not start");
}
