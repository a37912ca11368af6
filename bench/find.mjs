// What an account's items and history cost: beside the two ways that shops write by hand, and then as the job grows.
import { execFile } from "node:child_process";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { createPublicClient, createWalletClient, defineChain, erc721Abi, http, publicActions, toHex } from "viem";
import { createRefundStore } from "../dist/core.js";
import { evmSource } from "../dist/sources/evm/index.js";
import { startAnvil } from "../scripts/anvil.mjs";
import { compile } from "../scripts/solidity.mjs";
import { figure, medians, printTable } from "./support/report.mjs";

const LATENCY = 50;
const LOG_RANGE = 10_000;
const CALL_GAS = 50_000_000;
const HELD = 20;
const MINTS_AT_ONCE = 2_500;
const RUNS = Number(process.env.RUNS ?? 3);
const contracts = compile("bench/find.sol", { optimizer: { enabled: true } });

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
/** Anvil keeps a copy of the whole state for each block, so large collections must not pile up. */
const reset = () => node.request({ method: "anvil_reset", params: [] });

/** The account holds evenly spread tokens of it, the last among them, and has returned the first few. */
async function deploy(name, { tokens, held = tokens, returns = 0 }) {
  const { abi, bytecode } = contracts[name];
  const deployment = await mined(node.deployContract({ abi, bytecode, account: seller, value: 10n ** 18n }));
  const address = deployment.contractAddress;
  const write = (from, functionName, args, gas) =>
    mined(node.writeContract({ address, abi, functionName, args, account: from, gas }));
  for (let minted = 0; minted < tokens; minted += MINTS_AT_ONCE) {
    await write(seller, "mint", [Math.min(MINTS_AT_ONCE, tokens - minted), account, tokens / held], 390_000_000n);
  }
  let last;
  for (let id = 1; id <= returns; id++) {
    last = await write(account, "refund", { Edition: [id, 1], Fungible: [10n ** 18n] }[name] ?? [id], 300_000n);
  }
  const collection = { chainId: chain.id, contract: address };
  return { address, tokens, collection, transaction: last?.transactionHash };
}

// Mining a million blocks takes too long, so the proxy says that empty ones follow anvil's few. It also adds a
// network's latency, caps a call's gas and limits the range of logs, as public nodes do.
const network = { head: 0, realHead: 0, calls: 0, bytes: 0 };
const isEmptyBlock = (param) => /^0x[\da-f]{1,8}$/.test(param) && Number(param) > network.realHead;

function answer({ id, method, params = [] }) {
  const reply = (fields) => ({ jsonrpc: "2.0", id, ...fields });
  if (method === "eth_blockNumber") return reply({ result: toHex(network.head) });
  if (method === "eth_call") params[0].gas = toHex(CALL_GAS);
  if (method === "eth_getLogs" && !params[0].blockHash) {
    const { fromBlock, toBlock } = params[0];
    if (toBlock - fromBlock >= LOG_RANGE) return reply({ error: { code: -32602, message: "block range too large" } });
    if (isEmptyBlock(fromBlock)) return reply({ result: [] });
    if (isEmptyBlock(toBlock)) params[0].toBlock = "latest";
  }
  return reply({ method, params: params.map((param) => (isEmptyBlock(param) ? "latest" : param)) });
}

const proxy = createServer(async (request, response) => {
  const question = Buffer.concat(await request.toArray());
  const asked = JSON.parse(question);
  const handled = [asked].flat().map(answer);
  network.calls += handled.length;
  await sleep(LATENCY);
  const body = JSON.stringify(handled.filter(({ method }) => method));
  const headers = { "content-type": "application/json" };
  const forwarded = body === "[]" ? [] : await (await fetch(anvil.url, { method: "POST", headers, body })).json();
  const replies = [...handled.filter(({ method }) => !method), ...forwarded];
  const text = JSON.stringify(Array.isArray(asked) ? replies : replies[0]);
  network.bytes += question.length + text.length;
  response.writeHead(200, headers).end(text);
});
await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
const url = `http://127.0.0.1:${proxy.address().port}`;

const byHand = {
  async "ownerOf for every id, batched"(client, { address }) {
    const read = (functionName, args) => client.readContract({ address, abi: contracts.Plain.abi, functionName, args });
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

/** Each run has a new client, which remembers nothing. `job` gives a count, which must be the one expected. */
async function measure(job, expected, { blocks = 0, runs = 1, batch = false } = {}) {
  const results = [];
  while (results.length < runs) {
    const realHead = Number(await node.getBlockNumber({ cacheTime: 0 }));
    Object.assign(network, { realHead, head: Math.max(blocks, realHead), calls: 0, bytes: 0 });
    const client = createPublicClient({ chain, transport: http(url, { batch, timeout: 120_000 }) });
    const start = performance.now();
    const count = await job(client);
    if (count !== expected) throw new Error(`Found ${count}, not ${expected}.`);
    results.push({ time: performance.now() - start, calls: network.calls, bytes: network.bytes });
  }
  const { calls, bytes, time } = medians(results);
  return [figure(calls), figure(bytes / 1_000, "kB"), figure(time, "ms")];
}

const withStore = (use) => async (client) => {
  const store = createRefundStore({ source: evmSource({ clients: [client] }), account, storage: null });
  return use(store).finally(store.destroy);
};

/** Goes on until the search is complete. */
const searching = (method, deployed) =>
  withStore(async (store) => {
    for (;;) {
      const { items, returns, complete, errors } = await store[method](deployed.map(({ collection }) => collection));
      if (errors) throw errors[0].error;
      if (complete) return (items ?? returns).length;
    }
  });

const verifying = ({ collection, transaction }) =>
  withStore(async (store) => (await store.verifyReturn({ ...collection, transaction })).lines.length);

const explaining = ({ collection }, tokenId) =>
  withStore(async (store) => Number(!!(await store.explain({ ...collection, tokenId })).payout));

/** It exits with 0, or this rejects. */
const checking =
  ({ address }, ...options) =>
  () =>
    promisify(execFile)(process.execPath, ["dist/cli/bin.js", "check", address, "--rpc", url, ...options]).then(
      () => 1,
    );

async function compare() {
  const [usual, large] = [
    await deploy("Plain", { tokens: 10_000, held: HELD }),
    await deploy("Plain", { tokens: 100_000, held: HELD }),
  ];
  const rows = [];
  const add = async (name, job, { tokens }, blocks, batch) =>
    rows.push([name, figure(tokens), figure(blocks), ...(await measure(job, HELD, { blocks, batch, runs: RUNS }))]);
  await add("findItems", searching("findItems", [usual]), usual, 1_000_000);
  for (const [name, way] of Object.entries(byHand))
    await add(name, (client) => way(client, usual), usual, 1_000_000, true);
  await add("findItems", searching("findItems", [large]), large, 1_000_000);
  await add("findItems", searching("findItems", [usual]), usual, 10_000_000);
  printTable(["way", "tokens", "blocks", "calls", "traffic", "time"], rows);
}

async function grow() {
  await reset();
  const rows = [];
  const add = async (name, ...job) => rows.push([name, ...(await measure(...job))]);
  const longChain = { blocks: 1_000_000 };
  const standards = { Plain: "ERC-721", Enumerable: "enumerable", Edition: "ERC-1155" };

  const mixed = [];
  for (let place = 0; place < 100; place++) {
    mixed.push(await deploy(["Plain", "Enumerable", "Edition", "Fungible"][place % 4], { tokens: 2, returns: 1 }));
  }
  const [nft, , edition, fungible] = mixed;
  await add("findItems: ERC-20", searching("findItems", [fungible]), 1);
  await add("findItems: 100 collections", searching("findItems", mixed), 100);
  await add("findItems: ERC-1155, long chain", searching("findItems", [edition]), 1, longChain);
  await add("findReturns: 1 return", searching("findReturns", [nft]), 1);
  await add("findReturns: 1 return, long chain", searching("findReturns", [nft]), 1, longChain);
  await add("findReturns: 100 collections", searching("findReturns", mixed), 100);
  await add("verifyReturn: 1 return", verifying(nft), 1);
  await add("explain: ERC-721", explaining(nft, 2), 1);
  await add("explain: ERC-721, long chain", explaining(nft, 2), 1, longChain);
  await add("check: ERC-1155, long chain", checking(edition), 1, longChain);

  await reset();
  const busy = await deploy("Fungible", { tokens: 501, returns: 500 });
  await add("findReturns: 500 returns", searching("findReturns", [busy]), 500);
  await add("verifyReturn: 1 of 500", verifying(busy), 1);
  await add("explain: ERC-20, 500 returns", explaining(busy), 1);

  for (const [name, standard] of Object.entries(standards)) {
    for (const tokens of [1, 1_000, 10_000]) {
      await reset();
      const deployed = await deploy(name, { tokens });
      await add(`findItems: ${standard}, ${figure(tokens)} held`, searching("findItems", [deployed]), tokens);
      if (tokens === 1_000) continue;
      await add(`check: ${standard}, ${figure(tokens)} sold`, checking(deployed), 1);
      if (name === "Plain")
        await add(`check --account: ${figure(tokens)} held`, checking(deployed, "--account", account), 1);
    }
  }
  printTable(["job", "calls", "traffic", "time"], rows);
}

try {
  const [only] = process.argv.slice(2);
  for (const [name, table] of Object.entries({ compare, grow })) if (!only || only === name) await table();
} finally {
  proxy.close().closeAllConnections();
  await anvil.stop();
}
