import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createWalletClient, defineChain, http, publicActions } from "viem";
import { startAnvil } from "../../scripts/anvil.mjs";
import { compile } from "../../scripts/solidity.mjs";

const LATENCY = 50;
const PRICE = 10n ** 14n;
const MINTS_AT_ONCE = 2_000;
const contracts = compile("bench/Contracts.sol", { optimizer: { enabled: true } });

/** An anvil behind a proxy that adds a network's latency and counts what passes. */
export async function startChain(id) {
  const anvil = await startAnvil({ args: ["--chain-id", `${id}`, "--gas-limit", "400000000"] });
  const nativeCurrency = { name: "Ether", symbol: "ETH", decimals: 18 };
  const chain = defineChain({ id, name: "Bench", nativeCurrency, rpcUrls: { default: { http: [anvil.url] } } });
  const node = createWalletClient({
    chain,
    transport: http(anvil.url, { timeout: 120_000 }),
    pollingInterval: 10,
  }).extend(publicActions);
  const [account] = await node.getAddresses();
  // While viem looks for a replacement it skips blocks, and anvil mines no later one to wake it.
  const mined = async (sent) => node.waitForTransactionReceipt({ hash: await sent, checkReplacement: false });
  const deploy = async (name) => (await mined(node.deployContract({ ...contracts[name], account }))).contractAddress;

  const traffic = { requests: 0, bytes: 0 };
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const headers = { "content-type": "application/json" };
    await sleep(LATENCY / 2);
    const answer = await (await fetch(anvil.url, { method: "POST", headers, body })).text();
    await sleep(LATENCY / 2);
    traffic.requests++;
    traffic.bytes += body.length + answer.length;
    response.writeHead(200, headers).end(answer);
  });
  await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));

  return {
    id,
    account,
    traffic,
    url: `http://127.0.0.1:${proxy.address().port}`,
    multicall: await deploy("Multicall"),
    /** A new collection with ids 1 to `count`, all held by `account`. */
    async collection(count) {
      const address = await deploy("Collection");
      for (let left = count; left > 0; left -= MINTS_AT_ONCE) {
        const amount = BigInt(Math.min(left, MINTS_AT_ONCE));
        const mint = { address, abi: contracts.Collection.abi, functionName: "buyMany", args: [amount] };
        await mined(node.writeContract({ ...mint, account, value: PRICE * amount, gas: 300_000_000n }));
      }
      return address;
    },
    async skipDays(days) {
      await node.request({ method: "evm_increaseTime", params: [days * 86_400] });
      await node.request({ method: "evm_mine" });
    },
    stop: () => (proxy.closeAllConnections(), proxy.close(), anvil.stop()),
  };
}
