import { parseEther } from "viem";
import { beforeAll, describe, expect, it } from "vitest";
import { startNode, without } from "../support/evm-node";
import { PRICE, sellNft, watchIncome } from "../support/evm-shop";
import { sellWithDesk } from "../support/shapes";
import { deployEntryPoint } from "./support/bundler";
import { FORKS, gethForSuite, keyOf } from "./support/geth";
import { openStore } from "./support/store";

const COMPLETED = { status: "pending", step: "completed", paid: { value: PRICE } };
const paymasters = { 1337: { url: "http://127.0.0.1:1/paymaster" } };

describe.for(FORKS)("on geth $fork", ({ isAmsterdam }) => {
  const evm = gethForSuite(isAmsterdam);
  let parts;
  let owners = 0;
  const newOwner = () => keyOf(`owner ${owners++}`);
  beforeAll(async () => void (parts = await deployEntryPoint(evm)));

  const fund = async ({ address }) =>
    evm.mined(await evm.wallet(evm.seller).sendTransaction({ to: address, value: parseEther("1") }));

  async function giveNft({ address }) {
    const sold = await sellNft(evm, "TimedNft");
    await sold.sale.write("transferFrom", [evm.buyer, address, 1n], { from: evm.buyer });
    return sold;
  }

  async function giveBack(store, item, quantity?) {
    const plan = await store.preview([{ item, quantity }]);
    return { call: plan.calls[0], ending: (await store.requestReturn(plan))[0] };
  }

  describe.for(["simpleAccount", "delegatedAccount"])("a user operation of a %s", (kind) => {
    it.for([
      ["traces", undefined],
      ["does not trace", without("debug_traceTransaction")],
    ])("is paid in full, and its fee is told apart, on a node that %s", async ([, quirk]) => {
      const account = await parts[kind](newOwner());
      const { item } = await giveNft(account);
      await fund(account);
      const total = async () =>
        (await evm.balance(account.address)) + (await parts.entryPoint.read("balanceOf", [account.address]));
      const before = await total();
      const { client } = await startNode(evm, quirk);
      const store = openStore(evm, parts.connect(account).wallet, { client });
      expect((await giveBack(store, item)).ending).toMatchObject(COMPLETED);
      expect((await total()) - before).toBe(PRICE - store.returns()[0].fee.value);
    });

    it("costs an empty account nothing with a paymaster, on a node that does not trace", async () => {
      const account = await parts[kind](newOwner());
      const { item } = await giveNft(account);
      const { client } = await startNode(evm, without("debug_traceTransaction"));
      const store = openStore(evm, parts.connect(account, { isSponsored: true }).wallet, { client, paymasters });
      expect(await giveBack(store, item)).toMatchObject({ call: { sponsored: true }, ending: COMPLETED });
      expect([await evm.balance(account.address), store.returns()[0].fee]).toEqual([PRICE, undefined]);
    });

    it("is no refund if it fails inside a bundle that succeeds", async () => {
      const account = await parts[kind](newOwner());
      const { sale, item } = await giveNft(account);
      const beforeBundle = () => sale.write("setDeadline", [1n, 1n]);
      const { wallet, bundles } = parts.connect(account, { isSponsored: true, beforeBundle });
      expect((await giveBack(openStore(evm, wallet), item)).ending).toMatchObject({
        status: "rejected",
        reason: "expired",
      });
      expect(bundles).toMatchObject([{ status: "success" }]);
    });

    it("approves, returns and revokes in one", async () => {
      const account = await parts[kind](newOwner());
      const { token, desk, item, contracts } = await sellWithDesk(evm, "erc1155");
      await token.write("mint", [account.address, 1n, 2n]);
      const { wallet, bundles } = parts.connect(account, { isSponsored: true });
      const store = openStore(evm, wallet, { contracts });
      await giveBack(store, item, 1n);
      expect(store.returns()).toMatchObject([{ state: COMPLETED }]);
      const isApproved = await token.read("isApprovedForAll", [account.address, desk.address]);
      expect([await evm.balance(account.address), bundles.length, isApproved]).toEqual([PRICE, 1, false]);
    });
  });

  it("an account with no funds for its operation is told so", async () => {
    const account = await parts.simpleAccount(newOwner());
    const { item } = await giveNft(account);
    const { ending } = await giveBack(openStore(evm, parts.connect(account).wallet), item);
    expect(ending).toMatchObject({ status: "rejected", reason: "no-gas" });
  });

  it("an EIP-7702 account is paid for a transaction of its own", async () => {
    const owner = newOwner();
    await parts.delegatedAccount(owner);
    expect(await evm.client.getCode(owner)).toMatch(/^0xef0100/);
    const { item } = await giveNft(owner);
    await fund(owner);
    const income = await watchIncome(evm, owner.address);
    expect((await giveBack(openStore(evm, evm.wallet(owner)), item)).ending).toMatchObject(COMPLETED);
    expect(await income()).toBe(PRICE);
  });
});
