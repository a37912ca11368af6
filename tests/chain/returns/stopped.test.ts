import { createRefundStore } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { createWalletClient, custom, parseEther } from "viem";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY } from "../../support/evm";
import { chainForFile } from "../../support/evm-shop";
import { sellShape, sellWithDesk } from "../../support/shapes";
import { memoryStorage } from "../../support/storage";
import { DECLINED } from "../../support/wallet";
import { COMPLETED, soon } from "./visit";

const evm = chainForFile();
const asBuyer = (contract, name, ...args) => contract.write(name, args, { from: evm.buyer });

/** A buyer who signs every prompt but those whose numbers are `declined`. */
function openDevice({ declined = [], ...options } = {}) {
  const storage = memoryStorage();
  const request = async (call) => {
    if (call.method === "eth_sendTransaction" && declined.includes(++device.prompts)) throw DECLINED;
    return evm.client.request(call);
  };
  const transport = custom({ request }, { retryCount: 0 });
  const device = {
    prompts: 0,
    returned: [],
    store: undefined,
    reload() {
      device.store?.destroy();
      device.store = createRefundStore({
        source: evmSource({ clients: [evm.client], ...options }),
        wallet: createWalletClient({ account: evm.buyer, chain: evm.chain, transport }),
        storage,
        onReturned: (completed) => device.returned.push(completed),
      });
      onTestFinished(device.store.destroy);
    },
    async giveBack(item, quantity?: bigint) {
      const plan = await device.store.preview([{ item, quantity }]);
      return (await device.store.requestReturn(plan, { acknowledged: true }))[0];
    },
    state: async (item) => (await device.store.load([item]))[0].state,
    shows: (item, expected) => soon(async () => expect(await device.state(item)).toMatchObject(expected)),
  };
  device.reload();
  return device;
}

async function request(name: string, options?) {
  const { sale, item } = await sellShape(evm, name, options);
  const device = openDevice();
  expect(await device.giveBack(item)).toMatchObject({ step: "waiting" });
  return { sale, item, device };
}

describe("a claim that is no longer owed", () => {
  it.each([
    ["by its id", "DeniableNft", [true], [1n], false],
    ["with no log", "PooledNft", [], [], false],
    ["in a coin", "PooledNft", [], [], true],
  ])("completes once it was collected elsewhere, %s", async (_, name, more, args, inCoin) => {
    const coin = inCoin ? await evm.deploy("Coin", ["USD", 6]) : undefined;
    const { sale, item, device } = await request(name, { more, coin });
    await evm.travel(8 * DAY);
    await asBuyer(sale, "claimRefund", ...args);
    await asBuyer(sale, "setApprovalForAll", evm.other, false);
    device.reload();
    await device.shows(item, { step: "completed" });
    expect((await device.state(item)).paid).toBeUndefined();
    expect(device.returned).toEqual([]);
  });

  it("completes once the seller has paid it", async () => {
    const { sale, item, device } = await request("DeniableNft", { more: [true] });
    await sale.write("grant", [1n]);
    await evm.travel(8 * DAY);
    device.reload();
    await device.shows(item, { step: "completed" });
  });

  it("completes with the claim of another return that paid for both", async () => {
    const { sale, item, device } = await request("PooledNft");
    const second = await evm.buy(sale);
    await device.giveBack(second);
    await evm.travel(4 * DAY);
    expect(await device.store.claim(item)).toMatchObject(COMPLETED);
    await device.shows(second, { step: "completed" });
    expect(device.prompts).toBe(3);
  });

  it.each([
    ["handed back", true, 8],
    ["handed back before it was due", true, 1],
    ["never taken", false, 8],
  ])("is rejected once denied, and the item, %s, can be returned again", async (_, takesAtOnce, days) => {
    const { sale, item, device } = await request("DeniableNft", { more: [takesAtOnce] });
    await sale.write("deny", [1n]);
    await evm.travel(days * DAY);
    device.reload();
    await device.shows(item, { status: "rejected" });
    expect(device.returned).toEqual([]);
    expect(await device.giveBack(item)).toMatchObject({ step: "waiting" });
    await evm.travel(8 * DAY);
    expect(await device.store.claim(item)).toMatchObject(COMPLETED);
  });

  it("is rejected once a quantity is denied, and not because the balance has grown again", async () => {
    const token = await evm.deploy("DeniableToken", [evm.buyer]);
    await evm.test.setBalance({ address: token.address, value: parseEther("10") });
    const [item, device, quantity] = [token.item(), openDevice(), parseEther("2")];
    expect(await device.giveBack(item, quantity)).toMatchObject({ step: "waiting" });
    await token.write("gift", [evm.buyer, quantity]);
    expect(await device.store.claim(item)).toMatchObject({ step: "waiting" });
    await token.write("deny", [evm.buyer]);
    expect(await device.store.claim(item)).toMatchObject({ status: "rejected" });
    expect(await device.giveBack(item, quantity)).toMatchObject({ step: "waiting" });
  });

  it("is rejected, not completed, where the item comes back after its window", async () => {
    const { sale, item, device } = await request("DeniableNft", { more: [true] });
    await evm.travel(15 * DAY);
    await sale.write("deny", [1n]);
    expect(await device.store.claim(item)).toMatchObject({ status: "rejected" });
  });
});

describe("a claim that may still be owed stays", () => {
  const OWED = { status: "pending", step: expect.stringMatching(/waiting|claimable/) };

  it.each([
    ["DeniableNft", [true]],
    ["DeniableNft", [false]],
    ["AskAgainNft", []],
    ["PooledNft", []],
  ])("while it is early, halted or unfunded: %s %j", async (name, more) => {
    const { sale, item, device } = await request(name, { more });
    expect(await device.store.claim(item)).toMatchObject(OWED);
    await evm.travel(8 * DAY);
    await sale.write("halt", [true]);
    expect(await device.store.claim(item)).toMatchObject(OWED);
    await sale.write("halt", [false]);
    await sale.write("withdraw");
    expect(await device.store.claim(item)).toMatchObject(OWED);
    await evm.buy(sale, evm.other);
    expect(await device.store.claim(item)).toMatchObject(COMPLETED);
  });

  it("where a later claim paid only for an earlier return", async () => {
    const { sale, item, device } = await request("PooledNft");
    const second = await evm.buy(sale);
    await evm.travel(2 * DAY);
    await device.giveBack(second);
    await evm.travel(2 * DAY);
    expect(await device.store.claim(item)).toMatchObject(COMPLETED);
    await evm.travel(2 * DAY);
    await sale.write("halt", [true]);
    expect(await device.store.claim(second)).toMatchObject(OWED);
    await sale.write("halt", [false]);
    expect(await device.store.claim(second)).toMatchObject(COMPLETED);
  });
});

describe("the approval of a stopped return", () => {
  async function stopAfterApproval(declined = [2]) {
    const { token, desk, contracts, item } = await sellWithDesk(evm, "erc1155");
    const device = openDevice({ contracts, declined });
    expect(await device.giveBack(item)).toMatchObject({ approvalStands: true });
    return { token, item, device, isApproved: () => token.read("isApprovedForAll", [evm.buyer, desk.address]) };
  }

  it.each([1n, 2n])("is taken back by a return of some of edition %i", async (id) => {
    const { token, item, device, isApproved } = await stopAfterApproval();
    await token.write("mint", [evm.buyer, 2n, 5n]);
    device.reload();
    const plan = await device.store.preview([{ item: token.item(id), quantity: 2n }]);
    expect(plan.calls[0].actions).toEqual(["return", "revoke"]);
    const [ending] = await device.store.requestReturn(plan);
    expect(ending).toMatchObject({ step: "completed" });
    expect(ending.approvalStands).toBeUndefined();
    expect(await isApproved()).toBe(false);
    await soon(() => expect(device.store.returns()).toHaveLength(1));
    expect(await device.store.revokeApproval(item)).toBeNull();
  });

  it.each([
    ["return", 3],
    ["revoke", 4],
  ])("is still told of where the new %s is declined", async (_, prompt) => {
    const { item, device, isApproved } = await stopAfterApproval([2, prompt]);
    expect(await device.giveBack(item, 2n)).toMatchObject({ approvalStands: true });
    await device.store.revokeApproval(item);
    expect(await isApproved()).toBe(false);
  });

  it.each([
    ["0", "4", "1"],
    ["0", "1", "4"],
    ["3", "2", "1"],
    ["3", "1", "2"],
  ])("leaves an allowance of %s as it was, where %s were approved and %s go back", async (...sums) => {
    const [own, first, second] = sums.map((sum) => parseEther(sum));
    const { token, desk, contracts, item } = await sellWithDesk(evm, "erc20");
    await asBuyer(token, "approve", desk.address, own);
    const device = openDevice({ contracts, declined: [2] });
    expect(await device.giveBack(item, first)).toMatchObject({ approvalStands: true });
    const ending = await device.giveBack(item, second);
    expect(ending).toMatchObject({ step: "completed" });
    expect(ending.approvalStands).toBeUndefined();
    expect(await token.read("allowance", [evm.buyer, desk.address])).toBe(own);
  });
});
