import { describe, expect, it } from "vitest";
import { startNode, without } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";

const evm = chainForFile();
const terms = { days: 7 };

async function deployFunded(name: string) {
  const sale = await evm.deploy(name);
  await evm.test.setBalance({ address: sale.address, value: 10n * PRICE });
  return sale;
}

describe("an NFT with no ERC-165, whose ownerOf reverts with no reason", () => {
  it("is not taken for a fungible token before its first mint", async () => {
    const sale = await evm.deploy("StructNft");
    for (const item of [sale.item(), sale.item(1)]) {
      expect(await openShop(evm).state({ ...item, terms })).toMatchObject({ status: "open", window: terms });
    }
  });

  it("is not thought to have every function because it looks each one up", async () => {
    const sale = await evm.deploy("RoutedNft");
    await sale.write("give", [1n, evm.buyer]);
    expect(await openShop(evm).state(sale.item(1))).toMatchObject({ status: "non-refundable" });
  });
});

it("takes the quote from `refundable` where there is no refundOf, and holds the payout to it", async () => {
  const sale = await deployFunded("StructNft");
  await sale.write("sell", [1n, evm.buyer, 2n * PRICE]);
  const shop = openShop(evm);
  expect(await shop.state(sale.item(1))).toMatchObject({ quote: { value: 2n * PRICE, symbol: "ETH" } });
  expect(await shop.plan(sale.item(1))).toMatchObject({
    calls: [{ payout: { value: PRICE } }],
    warnings: ["pays-less"],
  });
});

describe("a token that its contract holds", () => {
  async function stockAndReturn() {
    const sale = await deployFunded("StructNft");
    await sale.write("give", [1n, sale.address]);
    await sale.write("sell", [2n, evm.buyer, PRICE]);
    await sale.write("refund", [2n], { from: evm.buyer });
    return [sale.item(1), sale.item(2)] as const;
  }

  it("is unsold stock unless its return was logged, and the logs are searched once", async () => {
    const [stock, returned] = await stockAndReturn();
    expect(await openShop(evm).state({ ...stock, terms })).toMatchObject({ status: "open", window: terms });
    const { client, traffic } = await startNode(evm);
    const { source } = openShop(evm, { client });
    for (let poll = 0; poll < 2; poll++) {
      const { facts } = await source.read([stock, returned], { account: null });
      expect(facts).toMatchObject([{ window: null }, { used: true }]);
    }
    // One request for transfers, and one for refund events.
    expect(traffic.calls.filter(({ method }) => method === "eth_getLogs")).toHaveLength(2);
  });

  it("is unknown where the node will not search", async () => {
    const [, returned] = await stockAndReturn();
    const { client } = await startNode(evm, without("eth_getLogs"));
    expect((await openShop(evm, { client }).look(returned)).error).toMatchObject({ code: "no-purchase" });
  });

  it("has the sale's window while its flag says that it was never returned", async () => {
    const { sale, item } = await sellNft(evm, "GuaranteeNft");
    await sale.write("transferFrom", [evm.buyer, sale.address, 1n], { from: evm.buyer });
    expect(await openShop(evm).state(item)).toMatchObject({ status: "open", eligibility: "not-holder" });
  });
});

describe("a window added to a purchase time of 0", () => {
  it("is not read as a block for a token that was a gift", async () => {
    const sale = await evm.deploy("SoldAtNft");
    await sale.write("give", [1n, evm.buyer]);
    expect((await openShop(evm).look(sale.item(1))).error).toMatchObject({ code: "needs-setting" });
  });

  it("is no purchase for an account that never bought", async () => {
    const token = await evm.deploy("SoldAtToken", [evm.other]);
    expect((await openShop(evm).look(token.item())).error).toMatchObject({ code: "no-purchase" });
  });
});

describe("a return that passes at the head, but would not in the next block,", () => {
  it("is refused where only a flag shows the window", async () => {
    const sale = await deployFunded("BlockFlagNft");
    for (const id of [1n, 2n]) await sale.write("give", [id, evm.buyer]);
    await evm.mine(6);
    expect((await openShop(evm).giveBack([{ item: sale.item(1) }])).received).toBe(PRICE);
    expect(await sale.read("refundGuaranteeActive")).toBe(true);
    expect(await openShop(evm).refusal(sale.item(2))).toBe("expired");
  });

  it("is refused where the deadline's own second turns out not to count", async () => {
    const sale = await deployFunded("SoldAtNft");
    await sale.write("sell", [1n, evm.buyer]);
    const deadline = await sale.read("refundDeadlineOf", [1n]);
    await evm.test.setNextBlockTimestamp({ timestamp: deadline - 1n });
    await evm.mine();
    await evm.test.setNextBlockTimestamp({ timestamp: deadline });
    expect(await openShop(evm).refusal(sale.item(1))).toBe("expired");
  });
});

describe("a fungible token with no decimals, part of it a bonus,", () => {
  async function sellWithBonus(escrowed: bigint) {
    const coin = await evm.deploy("Coin", ["USDC", 6]);
    const token = await evm.deploy("SoldAtToken", [coin.address]);
    await coin.write("mint", [token.address, escrowed]);
    await token.write("sell", [evm.buyer, 500n, 100n]);
    return { coin, item: token.item() };
  }

  it("shows its window and no quantity, and takes back all that was bought", async () => {
    const { coin, item } = await sellWithBonus(500n);
    const shop = openShop(evm);
    const state = await shop.state(item);
    expect(state).toMatchObject({ status: "open", isHolder: true });
    expect(state).not.toHaveProperty("returnable");
    expect((await shop.giveBack([{ item }], coin)).received).toBe(500n);
  });

  it("is not cut down to what a short escrow can pay", async () => {
    const { item } = await sellWithBonus(499n);
    expect(await openShop(evm).refusal(item)).toBe("seller-cannot-pay");
  });
});
