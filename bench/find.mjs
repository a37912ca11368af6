// How long it takes to list an account's items: refundkit, beside the two ways that shops write by hand.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createPublicClient, createWalletClient, defineChain, erc721Abi, http, publicActions, toHex } from "viem";
import { createRefundStore } from "../dist/core.js";
import { evmSource } from "../dist/sources/evm/index.js";
import { startAnvil } from "../scripts/anvil.mjs";
import { compile } from "../scripts/solidity.mjs";
import { figure, medians, printTable } from "./support/report.mjs";

const LATENCY = 50;
const LOG_RANGE = 10_000;
const HELD = 20;
const MINTS_AT_ONCE = 5_000;
const RUNS = Number(process.env.RUNS ?? 3);
const { SpreadCollection } = compile("bench/find.sol", { optimizer: { enabled: true } });

const anvil = await startAnvil({ args: ["--gas-limit", "400000000"] });
const nativeCurrency = { name: "Ether", symbol: "ETH", decimals: 18 };
const chain = defineChain({ id: 31337, name: "Bench", nativeCurrency, rpcUrls: { default: { http: [anvil.url] } } });
const node = createWalletClient({
  chain,
  transport: http(anvil.url, { timeout: 120_000 }),
  pollingInterval: 10,
}).extend(publicActions);
const [seller, account] = await node.getAddresses();
const mined = async (sent) => node.waitForTransactionReceipt({ hash: await sent, checkReplacement: false });

/** A collection with no enumeration, of which the account holds 20 evenly spread ids, the last among them. */
async function deploy(tokens) {
  const { contractAddress: address } = await mined(node.deployContract({ ...SpreadCollection, account: seller }));
  const write = (functionName, args) =>
    mined(
      node.writeContract({
        address,
        abi: SpreadCollection.abi,
        functionName,
        args,
        account: seller,
        gas: 390_000_000n,
      }),
    );
  for (let minted = 0; minted < tokens; minted += MINTS_AT_ONCE) {
    await write("mint", [Math.min(MINTS_AT_ONCE, tokens - minted), account, tokens / HELD]);
  }
  return { address, tokens };
}

// Mining a million blocks takes too long, so the proxy stretches anvil's few over that many. It also adds a network's
// latency, caps a call's gas and limits the range of logs, as public nodes do.
const network = { blocks: 0, realHead: 0, calls: 0 };
const toReal = (block) => (Number(block) * network.realHead) / network.blocks;

async function answer({ id, method, params = [] }) {
  network.calls++;
  const reply = (fields) => ({ jsonrpc: "2.0", id, ...fields });
  if (method === "eth_blockNumber") return reply({ result: toHex(network.blocks) });
  if (method === "eth_call") params = [{ ...params[0], gas: toHex(50_000_000) }, "latest"];
  if (method === "eth_getLogs") {
    const { fromBlock, toBlock } = params[0];
    if (toBlock - fromBlock >= LOG_RANGE) return reply({ error: { code: -32602, message: "block range too large" } });
    const [first, last] = [Math.ceil(toReal(fromBlock)), Math.floor(toReal(toBlock))];
    if (first > last) return reply({ result: [] });
    params = [{ ...params[0], fromBlock: toHex(first), toBlock: toHex(last) }];
  }
  return { jsonrpc: "2.0", id, method, params };
}

const proxy = createServer(async (request, response) => {
  const asked = JSON.parse(Buffer.concat(await request.toArray()));
  await sleep(LATENCY);
  const handled = await Promise.all([asked].flat().map(answer));
  const body = JSON.stringify(handled.filter(({ method }) => method));
  const headers = { "content-type": "application/json" };
  const forwarded = body === "[]" ? [] : await (await fetch(anvil.url, { method: "POST", headers, body })).json();
  const replies = [...handled.filter(({ method }) => !method), ...forwarded];
  response.writeHead(200, headers).end(JSON.stringify(Array.isArray(asked) ? replies : replies[0]));
});
await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
const url = `http://127.0.0.1:${proxy.address().port}`;

const ways = {
  async refundkit(client, { address }) {
    const store = createRefundStore({ source: evmSource({ clients: [client] }), account, storage: null });
    const { items, complete } = await store.findItems([{ chainId: chain.id, contract: address }]);
    store.destroy();
    return complete ? items.length : -1;
  },
  async "ownerOf for every id, batched"(client, { address }) {
    const read = (functionName, args) =>
      client.readContract({ address, abi: SpreadCollection.abi, functionName, args });
    const owners = await Promise.all(
      Array.from({ length: Number(await read("totalMinted")) }, (_, id) => read("ownerOf", [id + 1])),
    );
    return owners.filter((owner) => owner === account).length;
  },
  async "getLogs in chunks"(client, { address }) {
    const head = await client.getBlockNumber();
    const ids = new Set();
    for (let fromBlock = 1n; fromBlock <= head; fromBlock += BigInt(LOG_RANGE)) {
      const range = { fromBlock, toBlock: fromBlock + BigInt(LOG_RANGE) - 1n };
      const logs = await client.getContractEvents({
        address,
        abi: erc721Abi,
        eventName: "Transfer",
        args: { to: account },
        ...range,
      });
      for (const { args } of logs) ids.add(args.tokenId);
    }
    const ownerOf = (id) => client.readContract({ address, abi: erc721Abi, functionName: "ownerOf", args: [id] });
    return (await Promise.all([...ids].map(ownerOf))).filter((owner) => owner === account).length;
  },
};

async function measure(name, collection, blocks) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    Object.assign(network, { blocks, calls: 0 });
    const client = createPublicClient({
      chain,
      transport: http(url, { batch: name !== "refundkit", timeout: 120_000 }),
    });
    const start = performance.now();
    const found = await ways[name](client, collection);
    if (found !== HELD) throw new Error(`${name} found ${found} items, not ${HELD}.`);
    runs.push({ time: performance.now() - start, calls: network.calls });
  }
  const { time, calls } = medians(runs);
  return [name, figure(collection.tokens), figure(blocks), figure(calls), figure(time, "ms")];
}

try {
  const [usual, large] = [await deploy(10_000), await deploy(100_000)];
  network.realHead = Number(await node.getBlockNumber({ cacheTime: 0 }));
  const rows = [];
  for (const name of Object.keys(ways)) rows.push(await measure(name, usual, 1_000_000));
  rows.push(await measure("refundkit", large, 1_000_000), await measure("refundkit", usual, 10_000_000));
  printTable(["", "tokens", "blocks", "calls", "time"], rows);
} finally {
  proxy.close().closeAllConnections();
  await anvil.stop();
}
