import { defineDialect } from "refundkit/evm";
import { describe, expect, it } from "vitest";
import { DAY } from "../support/evm";
import { startNode } from "../support/evm-node";
import { chainForFile, openShop, PRICE, WINDOW } from "../support/evm-shop";
import { lagging, when } from "../support/proxy-faults";
import { backSale, sellShape } from "../support/shapes";
import { COMPLETED, meanwhile, soon, until, visit } from "./returns/visit";

const evm = chainForFile();
const asBuyer = (sale, name, id) => sale.write(name, [id], { from: evm.buyer });
const sellCredit = (name = "CreditNft", coin?) => sellShape(evm, name, { coin, more: [WINDOW] });

describe("a claim that names no item", () => {
  it("is found though it was too early at the return's block", async () => {
    const { sale, item } = await sellShape(evm, "CooldownNft");
    await asBuyer(sale, "requestRefund", 1n);
    await evm.travel(4 * DAY);
    expect(await openShop(evm).store.claim(item)).toMatchObject(COMPLETED);
  });

  it("is found though the escrow was empty then", async () => {
    const { sale, item } = await sellCredit();
    await sale.write("withdraw");
    await asBuyer(sale, "refund", 1n);
    await evm.buy(sale, evm.other);
    expect(await openShop(evm).state(item)).toMatchObject({ step: "claimable" });
  });

  it("costs no more to find as the account's history grows", async () => {
    const { sale, item } = await sellCredit();
    await sale.write("buyMany", [12n], { from: evm.buyer, value: 12n * PRICE });
    const costs = [];
    for (let id = 1n; id <= 12n; id++) {
      await asBuyer(sale, "refund", id);
      if (id % 6n) continue;
      const { client, traffic } = await startNode(evm);
      expect(await openShop(evm, { client }).state(item)).toMatchObject({ step: "claimable" });
      costs.push(traffic.calls.length);
    }
    expect(costs[1]).toBe(costs[0]);
  });

  it("is not planned for a token that is paid at once, though another needs it", async () => {
    const { sale, item } = await sellShape(evm, "MixedNft");
    const second = await evm.buy(sale);
    const shop = openShop(evm);
    expect((await shop.plan(item)).calls[0].actions).toEqual(["return", "claim"]);
    const { plan, endings } = await shop.giveBack([{ item: second }]);
    expect(plan.calls[0].actions).toBeUndefined();
    expect(endings).toMatchObject([COMPLETED]);
  });
});

describe("another credit is no part of a refund", () => {
  /** Makes the return and its claim. `interfere` is mined while the wallet shows the first. */
  async function returnWhile(items, fields, interfere) {
    const dialect = defineDialect({ name: "credit", token: "erc721", claim: "withdrawPayments(address)", ...fields });
    const { store, wallet } = await visit(evm, items[0], { contracts: [{ contract: items[0].contract, dialect }] });
    const endings = store.requestReturn(await store.preview(items.map((item) => ({ item }))));
    await soon(() => expect(wallet.prompts).toHaveLength(1));
    await meanwhile(evm, interfere);
    for (const place of [0, 1]) {
      await until(() => expect(wallet.prompts).toHaveLength(place + 1));
      await wallet.prompts[place].approve();
      await evm.mine();
    }
    return (await endings)[0];
  }

  it("whose batch passed an item over", async () => {
    const { sale, item } = await sellCredit("FadingCreditNft");
    const [barred] = [await evm.buy(sale), await evm.buy(sale)];
    await asBuyer(sale, "refund", 3n);
    const views = { deadline: "refundEndTime()", quote: "pricePaid(uint256)", quoteInNative: true };
    const fields = { ...views, refund: "giveBackAll(uint256[])" };
    expect(await returnWhile([item, barred], fields, () => sale.write("bar", [2n]))).toMatchObject(COMPLETED);
  });

  it("that falls with time", async () => {
    const { sale, item } = await sellCredit("FadingCreditNft");
    await evm.buy(sale);
    const fields = { refund: "giveBack(uint256)", falling: true };
    const { paid } = await returnWhile([item], fields, () => asBuyer(sale, "giveBack", 2n));
    expect(paid.value).toBeLessThan(PRICE);
  });
});

describe("on a limited node", () => {
  it("a request is not hidden by calls that lag behind the nonce", async () => {
    const { sale, item } = await sellShape(evm, "RequestNft", { more: [DAY, false] });
    let isLagging = true;
    const isBehind = ({ method }) => isLagging && method !== "eth_getTransactionCount";
    const shop = openShop(evm, { client: (await startNode(evm, when(isBehind, lagging(1)))).client });
    await asBuyer(sale, "requestRefund", 1n);
    expect(await shop.state(item)).toMatchObject({ status: "open" });
    isLagging = false;
    expect(await shop.state(item)).toMatchObject({ step: "waiting" });
  });

  it("a crowdfund is read though simulations are rationed", async () => {
    const { item } = await backSale(evm, "Presale");
    const { client } = await startNode(evm, ({ method }) =>
      method === "eth_simulateV1" ? { status: 429 } : undefined,
    );
    expect(await openShop(evm, { client }).state(item)).toMatchObject({ status: "open", isHolder: true });
  });

  it("an old block that cannot be simulated does not stop later simulations", async () => {
    const { sale, item } = await sellCredit("CreditNft", await evm.deploy("Coin", ["USD", 6]));
    await asBuyer(sale, "refund", 1n);
    const later = await sellShape(evm, "RequestNft", { more: [DAY, false] });
    const head = Number(await evm.client.getBlockNumber());
    const error = { code: -32000, message: "historical state not available" };
    const isOld = ({ method, params }) => method === "eth_simulateV1" && Number(params[1]) < head;
    const shop = openShop(evm, {
      client: (
        await startNode(
          evm,
          when(isOld, () => ({ error })),
        )
      ).client,
    });
    expect(await shop.state(item)).toMatchObject({ step: "claimable" });
    expect((await shop.plan(later.item)).calls).toHaveLength(1);
  });
});
