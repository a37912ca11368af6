import { parseEther, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { mount } from "../support/demo";
import { DAY } from "../support/evm";
import { startNode } from "../support/evm-node";
import { chainForFile, fund, openShop, PRICE, WINDOW } from "../support/evm-shop";

const evm = chainForFile();
const ONE = parseEther("1");

async function sellTokens(name: string, whole = 4n) {
  const token = await evm.deploy(name, [zeroAddress, PRICE, WINDOW]);
  await token.write("buy", [whole * ONE], { from: evm.buyer, value: whole * PRICE });
  return { token, item: token.item() };
}

describe("Final ERC-5507", () => {
  it("for ERC-20 scales a quote for one whole token", async () => {
    const token = await evm.deploy("FinalToken", [PRICE, 100n]);
    await token.write("buy", [2_500_000n], { from: evm.buyer, value: (PRICE * 5n) / 2n });
    const item = token.item();
    const shop = openShop(evm);
    expect(await shop.state(item)).toMatchObject({
      window: { status: "open", deadline: { estimated: true } },
      returnable: { value: 2_500_000n, decimals: 6, symbol: "WATER" },
      quote: { value: (PRICE * 5n) / 2n, symbol: "ETH" },
    });
    expect(await openShop(evm, { account: null }).state(item)).toMatchObject({ status: "open", isHolder: false });

    const { plan, received } = await shop.giveBack([{ item, quantity: 500_001n }]);
    expect(plan.warnings).toEqual([]);
    expect(received).toBe((PRICE * 500_001n) / 1_000_000n);
    expect(await shop.state(item)).toMatchObject({ status: "open", returnable: { value: 1_999_999n } });
  });

  it("for ERC-1155 returns some of several ids with one signature", async () => {
    const edition = await evm.deploy("FinalEdition", [PRICE, 100n]);
    for (const id of [0n, 7n]) await edition.write("buy", [id, 3n], { from: evm.buyer, value: 3n * PRICE });
    const shop = openShop(evm);
    const held = { returnable: { value: 3n, decimals: 0 }, quote: { value: 3n * PRICE } };
    expect(await shop.state(edition.item(7))).toMatchObject(held);
    expect(await openShop(evm, { account: evm.other }).state(edition.item(7))).toMatchObject({
      eligibility: "not-holder",
      quote: { value: PRICE },
    });
    expect((await shop.look(edition.item(8))).status).toBe("unavailable");
    expect(await shop.refusal(edition.item(7), 4n)).toBe("too-many");

    const { plan, received } = await shop.giveBack([
      { item: edition.item(0), quantity: 1n },
      { item: edition.item(7) },
    ]);
    expect(plan).toMatchObject({ calls: [{ lines: [{ quantity: 1n }, { quantity: 3n }] }], warnings: [] });
    expect(received).toBe(4n * PRICE);
    expect(await shop.state(edition.item(0))).toMatchObject({ status: "open", returnable: { value: 2n } });
  });
});

describe("a window for each buyer", () => {
  it("on an ERC-1155 says nothing of another account", async () => {
    const edition = await evm.deploy("BuyerEdition", [PRICE]);
    await edition.write("buy", [1n, 2n], { from: evm.buyer, value: 2n * PRICE });
    expect((await openShop(evm, { account: evm.other }).look(edition.item(1))).status).toBe("unavailable");
    expect((await openShop(evm).giveBack([{ item: edition.item(1), quantity: 1n }])).received).toBe(PRICE);
  });

  it("tells the holder of a gift that it cannot go back, whatever the terms of sale", async () => {
    const { token, item } = await sellTokens("TimedToken");
    await token.write("transfer", [evm.other, ONE], { from: evm.buyer });
    const { state } = mount(openShop(evm, { account: evm.other }).store, { ...item, terms: { days: 14 } });
    await expect.poll(state, { timeout: 10_000 }).toMatchObject({ eligibility: "blocked", reason: "not-eligible" });
  });

  it("is paid in an ERC-20", async () => {
    const coin = await evm.deploy("Coin", ["USDC", 6]);
    const token = await evm.deploy("TimedToken", [coin.address, 2_000_000n, WINDOW]);
    await fund(evm, coin, token, 8_000_000n);
    await token.write("buy", [4n * ONE], { from: evm.buyer });
    const shop = openShop(evm);
    expect(await shop.state(token.item())).toMatchObject({ quote: { value: 8_000_000n, decimals: 6, symbol: "USDC" } });
    expect((await shop.giveBack([{ item: token.item(), quantity: ONE }], coin)).received).toBe(2_000_000n);
  });

  it("gives no window to an account that was only given tokens", async () => {
    const { token, item } = await sellTokens("TimedToken");
    await token.write("transfer", [evm.other, ONE], { from: evm.buyer });
    const shop = openShop(evm, { account: evm.other });
    expect((await shop.look(item)).status).toBe("unavailable");
    expect(await shop.refusal(item)).toBe("not-eligible");
  });

  it("gives way to the sale's own window until the account has bought", async () => {
    const token = await evm.deploy("AdvertisedToken");
    const end = (await evm.now()) + 30 * DAY;
    const deadlineFor = async (account) => (await openShop(evm, { account }).state(token.item()))!.window.deadline!.at;
    await token.write("buy", [], { from: evm.buyer });
    expect(await deadlineFor(null)).toBe(end * 1000);
    expect(await deadlineFor(evm.other)).toBe(end * 1000);
    expect(await deadlineFor(evm.buyer)).toBe((end - DAY) * 1000);
  });

  it("refuses an id, which a fungible token does not have", async () => {
    const { token } = await sellTokens("TimedToken");
    expect((await openShop(evm).look(token.item(1))).error).toMatchObject({ code: "invalid-item" });
  });

  it("in a crowdfund opens only when the milestone fails", async () => {
    const { token, item } = await sellTokens("CrowdfundToken");
    const shop = openShop(evm);
    expect(await shop.state(item)).toMatchObject({ reason: "not-open-yet", window: { opens: null } });
    expect(await shop.refusal(item)).toBe("not-open-yet");
    await token.write("failMilestone");
    expect((await shop.state(item))!.window).not.toHaveProperty("opens");
    expect((await shop.giveBack([{ item }])).received).toBe(4n * PRICE);
  });

  it("in a subscription opens anew each period, for that period's tokens only", async () => {
    const token = await evm.deploy("SubscriptionToken", [zeroAddress, PRICE, 3 * DAY]);
    const item = token.item();
    const shop = openShop(evm);
    expect(await shop.state(item)).toMatchObject({ eligibility: "not-holder", window: { days: 3 } });
    await token.write("renew", [], { from: evm.buyer, value: PRICE });
    await evm.travel(30 * DAY);
    expect(await shop.state(item)).toMatchObject({ status: "expired" });

    await token.write("renew", [], { from: evm.buyer, value: PRICE });
    expect(await shop.refusal(item, 2n * ONE)).toBe("too-many");
    const { plan, received } = await shop.giveBack([{ item }]);
    expect(plan).toMatchObject({ calls: [{ lines: [{ quantity: ONE }], quoted: { value: PRICE } }], warnings: [] });
    expect(received).toBe(PRICE);
  });
});

describe("the published ERC-5528 escrow", () => {
  async function fundEscrow(name: string) {
    const coin = await evm.deploy("EscrowCoin");
    const escrow = await evm.deploy(name, [coin.address]);
    for (const [from, amount] of [
      [evm.buyer, 70_000_000n],
      [evm.other, 500_000_000n],
    ] as const) {
      await coin.write("mint", [from, 900_000_000n]);
      await coin.write("escrowFund", [escrow.address, amount], { from });
    }
    return { coin, escrow, item: coin.item(), contracts: [{ contract: coin.address, escrow: escrow.address }] };
  }

  it.for(["StoppableEscrow", "SilentEscrow"])("is unknown, not used, after refusing a return: %s", async (name) => {
    const { escrow, item, contracts } = await fundEscrow(name);
    const shop = openShop(evm, { contracts });
    const plan = await shop.plan(item);
    await escrow.write("succeed");
    expect(await shop.store.requestReturn(plan)).toMatchObject([{ status: "rejected" }]);
    shop.store.dismiss(item);
    expect((await shop.look(item)).status).toBe("unavailable");
  });

  it("is unknown, not used, while it is stopped with part of a deposit returned", async () => {
    const { coin, escrow, item, contracts } = await fundEscrow("StoppableEscrow");
    const shop = openShop(evm, { contracts });
    await shop.giveBack([{ item, quantity: 1_000_000n }], coin);
    shop.store.dismiss(item);
    await escrow.write("succeed");
    expect((await shop.look(item)).status).toBe("unavailable");
    await escrow.write("resume");
    expect((await shop.giveBack([{ item }], coin)).received).toBe(69_000_000n);
  });

  it("names the setting that it needs", async () => {
    const { item } = await fundEscrow("StatusEscrow");
    const { error } = await openShop(evm).look(item);
    expect(error).toMatchObject({ code: "needs-setting", message: expect.stringContaining("`escrow`") });
  });

  it("with views shows what can come back, until the deal succeeds", async () => {
    const { coin, escrow, item, contracts } = await fundEscrow("StatusEscrow");
    const shop = openShop(evm, { contracts });
    const amount = { value: 70_000_000n, decimals: 6, symbol: "USDX" };
    expect(await shop.state(item)).toMatchObject({ window: { deadline: null }, returnable: amount, quote: amount });
    expect((await shop.giveBack([{ item, quantity: 20_000_000n }], coin)).received).toBe(20_000_000n);
    await escrow.write("succeed");
    expect(await shop.refusal(item)).toBe("expired");
    expect(await shop.state(item)).toMatchObject({ status: "expired" });
  });

  it("can stand behind any listed contract, given its payment token", async () => {
    const { coin, escrow } = await fundEscrow("StatusEscrow");
    const listed = await evm.deploy("Coin", ["DEAL", 18]);
    const contracts = [{ contract: listed.address, escrow: escrow.address, paymentToken: coin.address }];
    expect((await openShop(evm, { contracts }).giveBack([{ item: listed.item() }], coin)).received).toBe(70_000_000n);
  });

  it("with none lets the dry run find the amount, and decide", async () => {
    const { coin, escrow, item, contracts } = await fundEscrow("SilentEscrow");
    const shop = openShop(evm, { contracts });
    expect((await openShop(evm, { contracts, account: null }).look(item)).status).toBe("unavailable");
    expect((await openShop(evm, { contracts, account: evm.seller }).plan(item)).calls).toEqual([]);
    const { plan, endings, received } = await shop.giveBack([{ item }], coin);
    expect(plan).toMatchObject({ calls: [{ payout: { value: 70_000_000n, symbol: "USDX" } }], warnings: [] });
    expect(endings).toMatchObject([{ step: "completed" }]);
    expect(received).toBe(70_000_000n);

    await escrow.write("succeed");
    expect((await openShop(evm, { contracts, account: evm.other }).plan(item)).calls).toEqual([]);
  });

  it.for(["SilentEscrow", "EnumEscrow"])("is open only to an account that it would refund: %s", async (name) => {
    const { escrow, item, contracts } = await fundEscrow(name);
    const statusFor = async (account) => (await openShop(evm, { contracts, account }).look(item)).status;
    expect(await statusFor(evm.buyer)).toBe("open");
    expect(await statusFor(evm.seller)).toBe("unavailable");
    await escrow.write("succeed");
    expect(await statusFor(evm.buyer)).toBe("unavailable");
  });

  it("with none asks for a quantity where the node cannot search", async () => {
    const { item, contracts } = await fundEscrow("SilentEscrow");
    const { client } = await startNode(evm, ({ method, params }, forward) =>
      method === "eth_call" ? forward({ method, params: params.slice(0, 2) }) : undefined,
    );
    const shop = openShop(evm, { contracts, client });
    await expect(shop.plan(item)).rejects.toMatchObject({ code: "invalid-quantity" });
    expect((await shop.plan(item, 5n)).calls).toMatchObject([{ payout: { value: 5n } }]);
  });
});
