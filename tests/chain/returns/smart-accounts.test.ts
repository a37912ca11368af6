import { evmSource } from "refundkit/evm";
import { encodeFunctionData, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { DAY } from "../../support/evm";
import { without } from "../../support/evm-node";
import { chainForFile, PRICE, WINDOW } from "../../support/evm-shop";
import { chained, logsLimitedTo, pruned } from "../../support/proxy-faults";
import { walletError } from "../../support/wallet";
import { callAs, operation, randomHash, relay, speakCalls } from "../../support/wallet-accounts";
import { COMPLETED, linkTo, MINUTE, visit } from "./visit";

const evm = chainForFile();
const paymaster = { url: "http://127.0.0.1:1/paymaster", context: { policy: "returns" } };

/** Tokens 1 and 2 are the account's, and 3 is a neighbour's. */
async function visitAs(name, options?) {
  const [account, neighbour] = [await evm.deploy(name), await evm.deploy("SmartAccount")];
  const sale = await evm.deploy("TimedNft", [zeroAddress, PRICE, WINDOW]);
  for (const buyer of [account, account, neighbour]) await callAs(buyer, sale, "buy", [], PRICE);
  const entryPoint = await evm.deploy("BundleEntryPoint");
  const shop = await visit(evm, sale.item(1n), { account: account.address, ...options });
  const refund = (id) => ({
    to: sale.address,
    data: encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [id] }),
  });
  const bundle = async (...operations) => {
    const hash = await relay(evm, entryPoint, "handleOps", [operations]);
    await evm.mine();
    return hash;
  };
  return { shop, sale, account, neighbour, refund, bundle };
}

describe("EIP-5792", () => {
  it.for([
    ["a smart account", { atomic: { status: "supported" } }, "wallet_sendCalls", undefined],
    ["one of the draft standard", { atomicBatch: { supported: true } }, "wallet_sendCalls", undefined],
    ["a wallet that can be sponsored", { paymasterService: { supported: true } }, "wallet_sendCalls", paymaster],
    ["a wallet that would have to upgrade", { atomic: { status: "ready" } }, "eth_sendTransaction", undefined],
  ])("is used or not, as suits %s", async ([, capabilities, method, sponsor]) => {
    const { shop } = await visitAs("SmartAccount", { paymasters: { [evm.chain.id]: paymaster } });
    speakCalls(shop.wallet, capabilities);
    const prompt = await shop.ask();
    expect(prompt.method).toBe(method);
    expect(prompt.request.capabilities).toEqual(sponsor && { paymasterService: { ...sponsor, optional: true } });
    expect(JSON.stringify(prompt.request)).not.toMatch(/gas/i);
  });

  it("refuses a paymaster with no URL, or for a chain with no client", () => {
    for (const paymasters of [{ [evm.chain.id]: {} }, { 1: paymaster }]) {
      expect(() => evmSource({ clients: [evm.client], paymasters })).toThrow(/`paymasters` must/);
    }
  });

  it("gives way to a plain transaction only if the wallet does not have the method after all", async () => {
    const { shop } = await visitAs("SmartAccount");
    speakCalls(shop.wallet);
    (await shop.ask()).fail(walletError(4200));
    await shop.shows([{}, { method: "eth_sendTransaction" }], () => shop.wallet.prompts);
  });

  it("asks how the calls stand at doubling intervals", async () => {
    const { shop } = await visitAs("SmartAccount");
    speakCalls(shop.wallet);
    (await shop.ask()).answer({ id: "batch-1" });
    await shop.shows({ step: "submitted" });
    for (let second = 0; second < 13; second++) {
      shop.skip(1_000);
      await shop.stays({ step: "submitted" }, 1);
    }
    const { length } = shop.wallet.asked.filter(({ method }) => method === "wallet_getCallsStatus");
    expect(length).toBeGreaterThan(1);
    expect(length).toBeLessThanOrEqual(6);
  });

  it("asks no second time after an unknown error", async () => {
    const { shop } = await visitAs("SmartAccount");
    speakCalls(shop.wallet);
    (await shop.ask()).fail(new Error("The socket closed"));
    await shop.stays({ step: "signing", slow: true });
    expect(shop.wallet.prompts).toHaveLength(1);
  });

  it.for([
    ["traces", undefined],
    ["does not trace", without("debug_traceTransaction")],
  ])("sees a sponsored return through, with no fee added, on a node that %s", async ([, quirk]) => {
    const { shop, account, bundle } = await visitAs("SmartAccount", { quirk });
    const statuses = speakCalls(shop.wallet);
    const prompt = await shop.ask();
    prompt.answer({ id: "batch-1" });
    await shop.stays({ step: "submitted" });
    expect(shop.state().explorerUrl).toBeUndefined();
    const transactionHash = await bundle(operation(account, prompt));
    statuses["batch-1"] = { status: 200, receipts: [{ transactionHash }] };
    await shop.shows({ ...COMPLETED, explorerUrl: linkTo(transactionHash) });
  });

  it.for([
    [400, "dropped"],
    [500, "expired"],
  ])("takes status %s as proof, even once the wallet has gone", async ([status, reason]) => {
    const { shop, account } = await visitAs("SmartAccount");
    speakCalls(shop.wallet)["batch-1"] = { status };
    const prompt = await shop.ask();
    if (status === 500) await evm.travel(15 * DAY);
    prompt.answer("batch-1");
    expect(await prompt.ending).toMatchObject({ status: "rejected", reason });
    shop.reload({ wallet: null, account: account.address });
    await shop.stays({ status: "rejected", reason });
  });
});

describe("a smart account's own client", () => {
  it("sends in its own way, and is followed by the hash that it gives", async () => {
    const { shop, account, bundle } = await visitAs("SmartAccount");
    const sendTransaction = (call) => bundle(operation(account, call));
    const client = shop.wallet.client({ type: "smart", address: account.address });
    shop.reload({ wallet: { ...client, sendTransaction } });
    expect(await (await shop.request()).ending).toMatchObject(COMPLETED);
    expect(shop.wallet.prompts).toEqual([]);
  });
});

describe("a bundle that succeeds", () => {
  it.for(["its hash", "status 200", "status 500"])("is no refund if the call inside fails, given %s", async (given) => {
    const { shop, sale, account, neighbour, refund, bundle } = await visitAs("SmartAccount");
    const statuses = given !== "its hash" && speakCalls(shop.wallet);
    const prompt = await shop.ask();
    await relay(evm, sale, "setDeadline", [1n, 1n], evm.seller);
    await evm.mine();
    const others = [operation(account, refund(2n)), operation(neighbour, refund(3n))];
    const transactionHash = await bundle(others[0], operation(account, prompt), others[1]);
    if (statuses) statuses.batch = { status: Number(given.slice(-3)), receipts: [{ transactionHash }] };
    prompt.answer(statuses ? "batch" : transactionHash);
    expect(await prompt.ending).toMatchObject({
      status: "rejected",
      reason: "expired",
      explorerUrl: linkTo(transactionHash),
    });
    expect(shop.returned).toEqual([]);
  });

  it("is no refund if the account swallows the failure and reports nothing", async () => {
    const { shop, account } = await visitAs("SmartAccount");
    const { to, data, answer, ending } = await shop.ask();
    answer(await relay(evm, account, "attempt", [to, data]));
    await evm.travel(15 * DAY);
    expect(await ending).toMatchObject({ status: "rejected", reason: "expired" });
  });

  it("is no failure if it only queued the call for other signers", async () => {
    const { shop, account } = await visitAs("SmartAccount");
    const { to, data, answer } = await shop.ask();
    answer(await relay(evm, account, "propose", [to, data]));
    await evm.mine();
    await shop.stays({ step: "submitted" });
    const hash = await relay(evm, account, "execute", [to, 0n, data]);
    await evm.mine();
    await shop.shows({ ...COMPLETED, explorerUrl: linkTo(hash) });
  });

  it("pays each return in it its own amount, found with no word from the wallet", async () => {
    const { shop, account, neighbour, refund, bundle } = await visitAs("SmartAccount");
    const prompt = await shop.ask();
    shop.reload();
    await bundle(operation(neighbour, refund(3n)), operation(account, refund(2n)), operation(account, prompt));
    await shop.shows(COMPLETED);
  });

  it("is not the buyer's return if it hands the item to someone who returns it", async () => {
    const { shop, sale, account, neighbour, bundle } = await visitAs("SmartAccount");
    const prompt = await shop.ask();
    shop.reload();
    const args = [account.address, neighbour.address, 1n];
    const data = encodeFunctionData({ abi: sale.abi, functionName: "transferFrom", args });
    await bundle(operation(account, { to: sale.address, data }), operation(neighbour, prompt));
    expect(await evm.balance(neighbour.address)).toBe(PRICE);
    await shop.stays({ step: "signing", slow: true });
  });
});

describe("a smart account's partial return, with no word from the wallet,", () => {
  const goods = {
    "an ERC-1155 edition": async (account) => {
      const edition = await evm.deploy("FinalEdition", [PRICE / 2n, 1_000n]);
      await callAs(account, edition, "buy", [7n, 4n], 2n * PRICE);
      return { item: edition.item(7n), quantity: 2n };
    },
    "an escrow": async (account) => {
      const coin = await evm.deploy("EscrowCoin");
      const escrow = await evm.deploy("StatusEscrow", [coin.address]);
      await coin.write("mint", [account.address, 2n * PRICE]);
      await callAs(account, coin, "escrowFund", [escrow.address, 2n * PRICE]);
      return { item: coin.item(), quantity: PRICE, contracts: [{ contract: coin.address, escrow: escrow.address }] };
    },
  };

  it.for(Object.keys(goods))("is found in the logs of %s", async (name) => {
    const account = await evm.deploy("SmartAccount");
    const { item, quantity, contracts } = await goods[name](account);
    const shop = await visit(evm, item, { account: account.address, contracts });
    const { to, data } = await shop.ask(quantity);
    shop.reload();
    await relay(evm, account, "execute", [to, 0n, data]);
    await evm.mine();
    await shop.lists([{ state: COMPLETED }]);
  });
});

describe("a Safe's own hash", () => {
  async function propose(options?) {
    const { shop, account } = await visitAs("SafeAccount", options);
    const { to, data, answer } = await shop.ask();
    const safeHash = randomHash();
    answer(safeHash);
    await shop.shows({ step: "submitted" });
    return { shop, safeHash, execute: () => relay(evm, account, "execTransaction", [safeHash, to, data]) };
  }

  it("gets no failure and no dead link, and then the real transaction", async () => {
    const { shop, execute } = await propose();
    await evm.mine(5);
    shop.skip(3 * 24 * 60 * MINUTE);
    await shop.stays({ step: "submitted", slow: true });
    expect(shop.state().explorerUrl).toBeUndefined();
    const hash = await execute();
    await evm.mine();
    await shop.shows({ ...COMPLETED, explorerUrl: linkTo(hash) });
    expect(shop.steps()).not.toContain("rejected");
  });

  it.for([
    ["an archive node", undefined, 3],
    ["a pruned node", pruned(8), 15],
  ])("is found long after on %s that limits logs, a little at a time", async ([, quirk, mostChecks]) => {
    const { shop, execute } = await propose({ quirk: chained(logsLimitedTo(10), quirk) });
    shop.store.destroy();
    await evm.mine(400);
    const hash = await execute();
    await evm.mine(20);

    const { check } = evmSource({ clients: [shop.node.client] });
    let progress = JSON.parse(shop.storage.getItem(shop.storage.key(0))).record;
    for (let checks = 0; checks < mostChecks && progress.step === "submitted"; checks++) {
      shop.node.traffic.calls.length = 0;
      progress = await check(progress.ticket, {});
      expect(shop.node.traffic.calls.length).toBeLessThan(50);
    }
    expect(progress).toMatchObject({ step: "completed", transaction: hash });
  });

  it("fails when the Safe reports that its call did", async () => {
    const { shop, execute } = await propose();
    await evm.travel(15 * DAY);
    await shop.stays({ step: "submitted" });
    const hash = await execute();
    await evm.mine();
    await shop.shows({ status: "rejected", reason: "expired", explorerUrl: linkTo(hash) });
  });

  it("fails when the wallet says that its owners threw it out", async () => {
    const { shop, safeHash } = await propose();
    speakCalls(shop.wallet)[safeHash] = { status: 400 };
    await shop.shows({ status: "rejected", reason: "dropped", canRetry: true });
  });
});
