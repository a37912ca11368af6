import { encodeFunctionData, maxUint256, parseEther, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import type { TestContract } from "../support/evm";
import { type Quirk, startNode, without } from "../support/evm-node";
import { behave, chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";

const evm = chainForFile();
const shopOn = async (quirk?: Quirk) => openShop(evm, { client: (await startNode(evm, quirk)).client });
const buyMore = (sale: TestContract, count: bigint) =>
  sale.write("buyMany", [count], { from: evm.buyer, value: count * PRICE });

/** A sale whose refund also makes this call. */
async function sellWith(other: TestContract, functionName: string, args: unknown[]) {
  const sold = await sellNft(evm, "DoesMore");
  await sold.sale.write("alsoCall", [other.address, encodeFunctionData({ abi: other.abi, functionName, args })]);
  return sold;
}

describe.for([
  { node: "with eth_simulateV1", quirk: undefined },
  { node: "without it", quirk: without("eth_simulateV1") },
])("on a node $node", ({ quirk }) => {
  it("refuses a refund that takes a count, unless it takes just the token named", async () => {
    const { sale } = await sellNft(evm, "BurnsByCount");
    await buyMore(sale, 4n);
    const shop = await shopOn(quirk);
    const items = [1, 3, 5].map((id) => sale.item(id));
    expect(await Promise.all(items.map((item) => shop.refusal(item)))).toEqual([
      undefined,
      "takes-other",
      "takes-other",
    ]);
    const trials = await shop.source.dryRun(
      items.map((item) => ({ item })),
      { account: evm.buyer },
    );
    const refused = { holder: { reason: "takes-other" } };
    expect(trials).toMatchObject([{ holder: { payout: { value: PRICE } } }, refused, refused]);
  });

  it.for([
    ["Coin", ["USD", 6]],
    ["OldCoin", []],
  ] as const)("refuses a refund that also takes some %s", async ([name, args]) => {
    const coin = await evm.deploy(name, [...args]);
    const { sale, item } = await sellWith(coin, "transferFrom", [evm.buyer, evm.seller, 1n]);
    await coin.write("mint", [evm.buyer, 5n]);
    await coin.write("approve", [sale.address, maxUint256], { from: evm.buyer });
    expect(await (await shopOn(quirk)).refusal(item)).toBe("takes-other");
  });

  it("refuses a refund that also takes a token of another collection", async () => {
    const { sale: other } = await sellNft(evm, "TimedNft");
    const { sale, item } = await sellWith(other, "transferFrom", [evm.buyer, evm.seller, 1n]);
    await other.write("setApprovalForAll", [sale.address, true], { from: evm.buyer });
    expect(await (await shopOn(quirk)).refusal(item)).toBe("takes-other");
  });

  it("refuses a refund that takes an edition, or says that it cannot see all", async () => {
    const edition = await evm.deploy("OpenEdition1155");
    await edition.write("mint", [evm.buyer, 9n]);
    const { item } = await sellWith(edition, "burn", [evm.buyer, 9n]);
    expect(await (await shopOn(quirk)).plan(item)).toMatchObject(
      quirk ? { warnings: ["partly-measured"] } : { refused: [{ reason: "takes-other" }] },
    );
  });

  it("refuses a refund that takes more than the quantity named", async () => {
    const token = await evm.deploy("TakesAllTokens");
    await token.write("buy", [], { from: evm.buyer, value: PRICE });
    const shop = await shopOn(quirk);
    expect(await shop.refusal(token.item(), PRICE / 2n)).toBe("takes-other");
    expect(await shop.refusal(token.item(), PRICE)).toBeUndefined();
  });

  it("refuses a call that pays and takes nothing, and names the setting", async () => {
    const { sale, item } = await sellNft(evm, "DoesMore");
    await sale.write("leaveToken");
    const { refused } = await (await shopOn(quirk)).plan(item);
    expect(refused).toMatchObject([{ reason: "unreadable", cause: { code: "needs-setting" } }]);
  });

  it("does not blame the seller for a fallback that swallows the call", async () => {
    const { item } = await sellNft(evm, "SwallowsCalls");
    const refused = await (await shopOn(quirk)).plan(item).then(
      ({ refused }) => refused[0]!.cause,
      (error) => error,
    );
    expect(refused).toMatchObject({ code: "needs-setting" });
  });
});

it("refuses a refund that leaves an approval", async () => {
  const { sale, item } = await sellNft(evm, "DoesMore");
  await sale.write("alsoApproveSeller");
  expect(await openShop(evm).refusal(item)).toBe("takes-other");
});

describe("the currency", () => {
  const coinNamed = (symbol: string) => evm.deploy("Coin", [symbol, 18]);

  it.for(["ETH", "eth", "ＥＴＨ"])("is not the chain's own for being called %s", async (symbol) => {
    const { item } = await sellNft(evm, "TrickyNft", { coin: await coinNamed(symbol) });
    const { calls, warnings } = await openShop(evm).plan(item);
    expect(warnings).toEqual(["pays-other-currency"]);
    expect(calls[0]!.quoted!.currency).toMatch(/native$/);
    expect(calls[0]!.payout!.currency).toMatch(/erc20/);
  });

  it("is another than the one that a getter names", async () => {
    const more = [(await coinNamed("DAI")).address];
    const { item } = await sellNft(evm, "NamesACoin", { coin: await coinNamed("OWN"), more });
    expect(await openShop(evm).plan(item)).toMatchObject({
      calls: [{ payout: { symbol: "OWN" }, quoted: { symbol: "DAI" } }],
      warnings: ["pays-other-currency"],
    });
  });

  it("is ether in spite of a getter, unless the contract holds the coin that it names", async () => {
    const coin = await coinNamed("DAI");
    const { sale, item } = await sellNft(evm, "NamesACoin", { more: [coin.address] });
    const ether = { value: PRICE, symbol: "ETH" };
    expect(await openShop(evm).plan(item)).toMatchObject({ calls: [{ payout: ether, quoted: ether }], warnings: [] });
    await coin.write("mint", [sale.address, PRICE]);
    expect((await openShop(evm).plan(item)).warnings).toEqual(["pays-other-currency"]);
  });
});

it("does not warn of less for tokens that were partly sold on", async () => {
  const token = await evm.deploy("TimedToken", [zeroAddress, PRICE, WINDOW]);
  await token.write("buy", [parseEther("4")], { from: evm.buyer, value: 4n * PRICE });
  await token.write("transfer", [evm.other, parseEther("1")], { from: evm.buyer });
  const { plan, received } = await openShop(evm).giveBack([{ item: token.item() }]);
  expect(plan).toMatchObject({ calls: [{ quoted: { value: 3n * PRICE } }], warnings: [] });
  expect(received).toBe(3n * PRICE);
});

it("knows ether paid to another account by Amsterdam's log", async () => {
  const { sale, item } = await sellNft(evm, "TrickyNft");
  await behave(sale, "PaysTheSeller");
  const shop = await shopOn(async (call, forward) =>
    JSON.parse(JSON.stringify(await forward(call)).replaceAll(`"0x${"e".repeat(40)}"`, `"0x${"f".repeat(39)}e"`)),
  );
  expect(await shop.plan(item)).toMatchObject({ calls: [{ payout: { value: 0n } }], warnings: ["pays-elsewhere"] });
});
