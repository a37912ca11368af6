import { evmSource } from "refundkit/evm";
import { describe, expect, it } from "vitest";
import { chainForFile, PRICE, watchIncome, WINDOW } from "../../support/evm-shop";
import { sellShape, sellWithDesk } from "../../support/shapes";
import { broadcast, walletError } from "../../support/wallet";
import { relay, speakCalls } from "../../support/wallet-accounts";
import { COMPLETED, reorg, soon, visit } from "./visit";

const evm = chainForFile();

/** An edition that goes back at a second contract: approve, return and revoke. */
async function visitDesk({ isSmart = false } = {}) {
  const { token, desk, item, contracts } = await sellWithDesk(evm, "erc1155");
  const smart = isSmart && (await evm.deploy("SmartAccount"));
  if (smart) await token.write("mint", [smart.address, 1n, 1n]);
  const account = smart ? smart.address : evm.buyer;
  const income = await watchIncome(evm, account);
  const shop = await visit(evm, item, { account, contracts });
  return {
    shop,
    async executeAll({ request: { calls } }) {
      await relay(evm, smart, "executeAll", [calls.map(({ to }) => to), calls.map(({ data }) => data)]);
      await evm.mine();
    },
    async expectPaidOnce(prompts) {
      await shop.lists([{ state: COMPLETED }]);
      const isApproved = await token.read("isApprovedForAll", [account, desk.address]);
      expect([await income(), isApproved, shop.wallet.prompts.length]).toEqual([PRICE, false, prompts]);
    },
  };
}

async function promptAt(shop, place) {
  await soon(() => expect(shop.wallet.prompts[place]).toBeDefined());
  return shop.wallet.prompts[place];
}

describe("a wallet that can make several calls as one", () => {
  it.for(["is heard", "is lost in a reload"])("is asked once for all three, and its answer %s", async (fate) => {
    const { shop, executeAll, expectPaidOnce } = await visitDesk({ isSmart: true });
    speakCalls(shop.wallet);
    const prompt = await shop.ask(1n);
    expect(prompt.request).toMatchObject({ atomicRequired: true, calls: [{}, {}, {}] });
    if (fate === "is heard") prompt.answer({ id: "batch" });
    else shop.reload();
    await executeAll(prompt);
    await expectPaidOnce(1);
  });

  it("is followed if it sends them one by one after all", async () => {
    const { shop, expectPaidOnce } = await visitDesk();
    speakCalls(shop.wallet);
    const { request, answer } = await shop.ask(1n);
    answer({ id: "batch" });
    for (const { to, data } of request.calls) await broadcast(evm, { from: evm.buyer, to, data });
    await evm.mine();
    await expectPaidOnce(1);
  });

  it("is asked for the approval alone if it then says that it cannot", async () => {
    const { shop } = await visitDesk();
    speakCalls(shop.wallet);
    const { request, fail } = await shop.ask(1n);
    fail(walletError(5760));
    expect(await promptAt(shop, 1)).toMatchObject({ method: "eth_sendTransaction", data: request.calls[0].data });
  });
});

describe("a plain account", () => {
  it("is asked for each step in turn, and each can be sped up", async () => {
    const { shop, expectPaidOnce } = await visitDesk();
    await shop.request(1n);
    for (const place of [0, 1, 2]) {
      const prompt = await promptAt(shop, place);
      await prompt.approve();
      await soon(() => expect(shop.storage.getItem(shop.storage.key(0))).toContain(prompt.hash));
      await prompt.replace();
      await evm.mine();
    }
    await expectPaidOnce(3);
  });
});

describe("a ticket", () => {
  /** Sends the next step by the source alone, and gives how it ended. */
  async function sendStep(source, line, { after = undefined, meanwhile = async () => {} } = {}) {
    const [call] = (await source.prepare([line], { account: evm.buyer, after })).calls;
    await meanwhile();
    const { ticket } = await source.send({ ...call, ticket: await source.intend(call) }, evm.wallet(evm.buyer));
    await evm.mined(JSON.parse(ticket).hash);
    return source.check(ticket, {});
  }

  it("pauses after an approval, and goes back if its block is replaced", async () => {
    const { item, contracts } = await sellWithDesk(evm, "erc721");
    const source = evmSource({ clients: [evm.client], contracts });
    const paused = await sendStep(source, { item });
    expect(paused).toMatchObject({ step: "paused", done: ["approve"], next: ["return"], paid: undefined });
    expect(await source.check(paused.ticket, {})).toMatchObject({ step: "paused", done: ["approve"] });
    await reorg(evm);
    const undone = await source.check(paused.ticket, {});
    expect([undone.step, JSON.parse(undone.ticket).done]).toEqual(["submitted", []]);
  });

  it("is not complete on a credit, nor on a withdrawal that brings nothing", async () => {
    const { sale, item } = await sellShape(evm, "CreditNft", { more: [WINDOW] });
    const source = evmSource({ clients: [evm.client] });
    const paused = await sendStep(source, { item });
    expect(paused).toMatchObject({ step: "paused", done: ["return"], next: ["claim"], paid: undefined });
    const meanwhile = () => sale.write("withdrawPayments", [evm.buyer]);
    expect(await sendStep(source, { item }, { after: paused.ticket, meanwhile })).toMatchObject({ reason: "not-paid" });
  });
});
