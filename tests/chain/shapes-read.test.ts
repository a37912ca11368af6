import { defineDialect } from "refundkit/evm";
import { parseAbi, parseEther } from "viem";
import { describe, expect, it } from "vitest";
import { DAY } from "../support/evm";
import { startNode, without } from "../support/evm-node";
import { chainForFile, openShop } from "../support/evm-shop";
import { backSale, SHAPE_PRICE as PRICE, sellShape, sellUnlockKey, sellWithDesk } from "../support/shapes";

const evm = chainForFile();
const OPEN = { status: "open", deadline: null };
const NOT_OPEN = { ...OPEN, opens: null };

/** What a device that has never seen the item reads. */
async function factsOf(item, account: string | null = evm.buyer, options = {}) {
  const [facts] = (await openShop(evm, options).source.read([item], { account: account?.toLowerCase() ?? null })).facts;
  if (facts instanceof Error) throw facts;
  return facts;
}

describe.for(["ether", "an ERC-20"])("in %s,", (currency) => {
  const pricing = async () => (currency === "ether" ? {} : { coin: await evm.deploy("Coin", ["USD", 18]) });

  it("a key of Unlock Protocol is refundable until it expires, for less and less", async () => {
    const { sale, item } = await sellUnlockKey(evm, await pricing());
    const at = Number(await sale.read("keyExpirationTimestampFor", [1n])) * 1000 - 1000;
    await evm.travel(15 * DAY);
    const facts = await factsOf(item, null);
    expect(facts).toMatchObject({
      window: { status: "open", deadline: { at } },
      quote: { value: await sale.read("getCancelAndRefundValue", [1n]), symbol: currency === "ether" ? "ETH" : "USD" },
      rules: { falls: true, penalty: 10, item: "voided" },
    });
    await sale.write("cancelAndRefund", [1n], { from: evm.buyer });
    expect((await factsOf(item)).window!.status).toBe("closed");
  });

  it("a ticket is open to all who look, from when its event is cancelled", async () => {
    expect((await factsOf((await sellShape(evm, "Ticket", await pricing())).item, null)).window).toEqual(OPEN);
    const { sale, item } = await sellShape(evm, "EventTicket", await pricing());
    for (const account of [evm.buyer, null]) expect((await factsOf(item, account)).window).toEqual(NOT_OPEN);
    await sale.write("cancelEvent");
    for (const account of [evm.buyer, null]) expect((await factsOf(item, account)).window).toEqual(OPEN);
  });

  it("a ticket whose flag waits for a cancellation is no final sale", async () => {
    const { sale, item } = await sellShape(evm, "FlaggedTicket", await pricing());
    for (const account of [evm.buyer, null])
      expect((await factsOf(item, account)).window).toMatchObject({ status: "open", opens: null });
    await sale.write("cancelEvent");
    expect((await factsOf(item)).window).not.toHaveProperty("opens");
  });

  it("a ticket is paid back after its deadline, once the event is cancelled", async () => {
    const { coin } = await pricing();
    const { sale, item } = await sellShape(evm, "DatedTicket", { coin });
    await evm.travel(2 * DAY);
    expect((await factsOf(item)).window!.status).toBe("closed");
    await sale.write("cancelEvent");
    expect((await factsOf(item)).window).toEqual(OPEN);
    expect((await openShop(evm).giveBack([{ item }], coin)).received).toBe(PRICE);
  });

  it("a ticket that stays in the wallet needs one line of dialect", async () => {
    const { sale, item } = await sellShape(evm, "KeptTicket", await pricing());
    const dialect = defineDialect({ name: "kept", token: "erc721", refund: "claimRefund()", item: "kept" });
    const options = { contracts: [{ contract: sale.address, dialect }] };
    expect((await factsOf(item, evm.buyer, options)).window).toEqual(NOT_OPEN);
    await sale.write("cancelEvent");
    await expect(factsOf(item)).rejects.toMatchObject({ code: "needs-setting" });
    expect(await factsOf(item, evm.buyer, options)).toMatchObject({ window: OPEN, rules: { item: "kept" } });
  });

  it.for(["Presale", "FallbackPresale", "Crowdsale"] as const)(
    "a %s opens to its backers when its goal is missed",
    async (name) => {
      const { item, missGoal } = await backSale(evm, name, await pricing());
      for (const account of [evm.buyer, null]) expect((await factsOf(item, account)).window).toEqual(NOT_OPEN);
      expect((await factsOf(item)).isHolder).toBe(name !== "Crowdsale");
      await missGoal();
      const facts = await factsOf(item);
      expect([facts.window, facts.isHolder, facts.rules]).toEqual([OPEN, true, { item: "none" }]);
      expect((await factsOf(item, evm.other)).isHolder).toBe(false);
    },
  );

  it.for(["erc721", "erc1155", "erc20"] as const)("a second contract refunds an %s", async (kind) => {
    const { item, contracts } = await sellWithDesk(evm, kind, await pricing());
    const facts = await factsOf(item, evm.buyer, { contracts });
    expect(facts).toMatchObject({ window: { status: "open" }, isHolder: true });
    expect(facts.window).not.toHaveProperty("opens");
    expect(facts.returnable?.value).toBe({ erc1155: 5n, erc20: parseEther("5") }[kind]);
  });

  it("a credit is found for the token that caused it, until it is withdrawn", async () => {
    const { sale, item } = await sellShape(evm, "CreditNft", { ...(await pricing()), more: [DAY] });
    expect(await factsOf(item)).not.toHaveProperty("claim");
    await sale.write("refund", [1n], { from: evm.buyer });
    expect((await factsOf(item)).claim).toMatchObject({ ready: true });
    for (const facts of [await factsOf(item, evm.other), await factsOf(sale.item(2))])
      expect(facts).not.toHaveProperty("claim");
    await sale.write("withdrawPayments", [evm.buyer]);
    expect(await factsOf(item)).toEqual({ window: { status: "none", deadline: null }, isHolder: false, used: true });
  });

  it.for([true, false])("a request is found with its date (the token goes at once: %s)", async (takesAtOnce) => {
    const { sale, item } = await sellShape(evm, "RequestNft", { ...(await pricing()), more: [7 * DAY, takesAtOnce] });
    expect(await factsOf(item)).toEqual({ window: OPEN, isHolder: true, rules: { paidLater: true } });
    await sale.write("requestRefund", [1n], { from: evm.buyer });
    const at = { at: ((await evm.now()) + 7 * DAY) * 1000, estimated: false };
    expect((await factsOf(item)).claim).toMatchObject({ ready: false, at });
    expect(await factsOf(item, evm.other)).not.toHaveProperty("claim");
    await evm.test.increaseTime({ seconds: 7 * DAY + 60 });
    expect((await factsOf(item)).claim).toMatchObject({ ready: true });
    await sale.write("claimRefund", [1n], { from: evm.buyer });
    expect(await factsOf(item)).not.toHaveProperty("claim");
  });
});

it("finds a request whose escrow has been emptied, and names no sum for it", async () => {
  const { sale, item } = await sellShape(evm, "RequestNft", { more: [7 * DAY, true] });
  await sale.write("requestRefund", [1n], { from: evm.buyer });
  await sale.write("withdraw");
  expect((await factsOf(item)).claim).toEqual({ ready: false });
  await evm.travel(8 * DAY);
  expect((await factsOf(item)).claim).toEqual({ ready: true });
});

it("does not apply an account's own refund to another's ticket", async () => {
  const { sale, item } = await sellShape(evm, "KeptTicket");
  const others = await evm.buy(sale, evm.other);
  await sale.write("cancelEvent");
  await sale.write("claimRefund", [], { from: evm.buyer });
  const definition = { name: "kept", token: "erc721", refund: "claimRefund()", item: "kept" } as const;
  const contracts = [
    { contract: sale.address, dialect: defineDialect({ ...definition, used: "hasRefunded(address)" }) },
  ];
  expect((await factsOf(item, evm.buyer, { contracts })).used).toBe(true);
  expect((await factsOf(others, evm.buyer, { contracts })).window).toEqual(OPEN);
});

it("calls a crowdfund a final sale only once its goal is reached for good", async () => {
  const { sale, item } = await backSale(evm, "Crowdsale", { goal: PRICE });
  expect((await factsOf(item)).window).toEqual(NOT_OPEN);
  await evm.travel(8 * DAY);
  await sale.write("finalize");
  expect((await factsOf(item)).window!.status).toBe("none");
});

describe("a crowdfund that has ended with its goal reached", () => {
  async function fund(name: string) {
    const backed = await backSale(evm, name, { goal: PRICE });
    await evm.travel(8 * DAY);
    return backed;
  }

  it("is not refundable because its flag is stale, or its sum was paid out", async () => {
    const { sale, item } = await fund("LazyPresale");
    expect((await factsOf(item, null)).window!.status).toBe("none");
    await sale.write("payOut");
    expect((await factsOf(item, null)).window).toBeNull();
  });

  it("is no final sale while it can be cancelled, and is refundable once it is", async () => {
    const { sale, item } = await fund("CancellablePresale");
    for (const account of [evm.buyer, null]) expect((await factsOf(item, account)).window).toEqual(NOT_OPEN);
    await sale.write("cancel");
    for (const account of [evm.buyer, null]) expect((await factsOf(item, account)).window).toEqual(OPEN);
  });

  it("is no final sale to a backer whom it will pay later", async () => {
    expect((await factsOf((await fund("LapsingPresale")).item)).window).toEqual(NOT_OPEN);
  });
});

it("reads a crowdfund in an ERC-20 on a node that cannot simulate", async () => {
  const { item, missGoal } = await backSale(evm, "Crowdsale", { coin: await evm.deploy("Coin", ["USD", 18]) });
  await missGoal();
  const { client } = await startNode(evm, without("eth_simulateV1"));
  expect(await factsOf(item, evm.buyer, { client })).toMatchObject({ window: OPEN, isHolder: true });
});

it("does not take a seller's takings for the credit of a token that the seller returned", async () => {
  const { sale } = await sellShape(evm, "RestockingNft");
  const item = await evm.buy(sale, evm.seller);
  await sale.write("getRefund", [[2n]]);
  expect(await factsOf(item, evm.seller)).toEqual({
    window: { status: "none", deadline: null },
    isHolder: false,
    used: true,
  });
});

it("declares a later payment with viem's ABI items", async () => {
  const [refund, claim, deadline] = parseAbi([
    "function refund(uint256 id)",
    "function withdrawPayments(address payee)",
    "function refundEndTime() view returns (uint256)",
  ]);
  const dialect = defineDialect({ name: "credit", token: "erc721", refund, claim, claimDelay: 0, deadline });
  const { sale, item } = await sellShape(evm, "CreditNft", { more: [DAY] });
  const options = { dialects: [dialect] };
  expect((await factsOf(item, evm.buyer, options)).rules).toEqual({ paidLater: true });
  await sale.write("refund", [1n], { from: evm.buyer });
  expect((await factsOf(item, evm.buyer, options)).claim).toMatchObject({ ready: true, amount: { value: PRICE } });
});
