import { defineDialect } from "refundkit/evm";
import { toHex, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { DAY } from "../support/evm";
import { startNode } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";

const evm = chainForFile();

/** Pins the next block's timestamp, so that nothing depends on how fast the test runs. */
const nextBlockAt = (seconds: number) => evm.test.setNextBlockTimestamp({ timestamp: BigInt(seconds) });

describe.for([
  { name: "TimedNft", view: "refundDeadlineOf", perId: true, inclusive: true },
  { name: "LoggingFallbackNft", view: "refundDeadlineOf", perId: true, inclusive: true },
  { name: "SilentFallbackNft", view: "refundDeadlineOf", perId: true, inclusive: true },
  { name: "MillisecondNft", view: "refundDeadlineOf", perId: true, inclusive: true, perSecond: 1000 },
  { name: "CollectionDeadlineNft", view: "refundDeadlineOf" },
  { name: "TokenDeadlineNft", view: "getRefundDeadline", perId: true },
  { name: "EndTimestampsNft", view: "refundEndTimestamps", perId: true },
  { name: "GuaranteeNft", view: "getRefundGuaranteeEndTime", inclusive: true },
  { name: "SmallIdNft", view: "getRefundGuaranteeEndTime", inclusive: true },
  { name: "EndTimeNft", view: "refundEndTime", inclusive: true },
  { name: "Erc721raNft", view: "refundEndTime" },
  { name: "BeginEndNft", view: "getRefundEndTime", inclusive: true },
  { name: "EndTimeMapNft", view: "refundEndTimeMap", perId: true },
])("$name, with no setting", ({ name, view, perId, inclusive, perSecond = 1 }) => {
  const sell = async () => {
    const { sale, item } = await sellNft(evm, name);
    const last = Number(await sale.read(view, perId ? [1n] : [])) / perSecond - (inclusive ? 0 : 1);
    return { sale, item, last, deadline: { at: last * 1000, estimated: false } };
  };

  it("is paid in the very last second that it shows", async () => {
    const { item, last, deadline } = await sell();
    const { source } = openShop(evm);
    await nextBlockAt(last);
    const context = { account: evm.buyer };
    expect((await source.read([item], context)).facts).toMatchObject([{ window: { status: "open", deadline } }]);
    expect(await openShop(evm).state(item)).toMatchObject({ status: "open" });

    const { plan, endings, received } = await openShop(evm).giveBack([{ item }]);
    expect(plan).toMatchObject({ calls: [{ payout: { value: PRICE, symbol: "ETH" } }], warnings: [] });
    expect(endings).toMatchObject([{ step: "completed", paid: { value: PRICE } }]);
    expect(received).toBe(PRICE);
    expect(await evm.now()).toBe(last);
    expect((await source.read([item], context)).facts).toMatchObject([{ isHolder: false }]);
  });

  it("has expired a second later, though no block has been mined", async () => {
    const { item, last, deadline } = await sell();
    await nextBlockAt(last + 1);
    const shop = openShop(evm);
    expect(await shop.state(item)).toMatchObject({ status: "expired", window: { deadline } });
    expect(await shop.refusal(item)).toBe("expired");
  });
});

describe.for(["GuaranteeFlagNft", "ActiveFlagNft"])("%s, which has only a flag", (name) => {
  it("is open with no date, pays, and is not open once the flag is off, on an idle chain too", async () => {
    const { sale, item } = await sellNft(evm, name);
    const kept = await evm.buy(sale);
    const shop = openShop(evm);
    expect(await shop.state(item)).toMatchObject({ status: "open", window: { deadline: null } });
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
    await evm.test.increaseTime({ seconds: WINDOW });
    expect(await shop.state(kept)).toMatchObject({ reason: "not-open-yet", window: { deadline: null, opens: null } });
  });
});

describe("flags", () => {
  it("outrank a text that calls everything expired", async () => {
    const { sale, item } = await sellNft(evm, "GuaranteeNft");
    await sale.write("gift", [evm.buyer]);
    const shop = openShop(evm);
    expect(await shop.state(sale.item(2))).toMatchObject({ status: "non-refundable", reason: "not-eligible" });
    expect(await shop.refusal(sale.item(2))).toBe("not-eligible");

    await sale.write("holdBack", [true]);
    expect(await shop.state(item)).toMatchObject({ reason: "not-open-yet", window: { opens: null } });
    expect(await shop.refusal(item)).toBe("not-open-yet");

    await sale.write("holdBack", [false]);
    await sale.write("refund", [[1n]], { from: evm.buyer });
    const seller = openShop(evm, { account: evm.seller });
    expect(await seller.state(item)).toMatchObject({ status: "non-refundable", reason: "already-used" });
    expect(await seller.refusal(item)).toBe("already-used");
  });

  it("do not make a final sale of a token that is only paused", async () => {
    const { sale, item } = await sellNft(evm, "EndTimeMapNft");
    await sale.write("pause");
    expect(await openShop(evm).state(item)).toMatchObject({ status: "open" });
    expect(await openShop(evm).refusal(item)).toBe("locked");
  });

  it("that take an account are believed only of the holder", async () => {
    const { sale, item } = await sellNft(evm, "EndTimeMapNft");
    const barred = await evm.buy(sale);
    expect(await openShop(evm).state(barred)).toMatchObject({ status: "non-refundable", reason: "not-eligible" });
    expect(await openShop(evm, { account: evm.other }).state(item)).toMatchObject({ status: "open" });
    expect(await openShop(evm, { account: null }).state(item)).toMatchObject({ status: "open" });
  });
});

describe("views that test their caller", () => {
  async function sellMany(count) {
    const { sale, item } = await sellNft(evm, "CallerNft");
    const items = [item];
    while (items.length < count) items.push(await evm.buy(sale));
    const node = await startNode(evm);
    const asOwner = () => node.traffic.calls.filter(({ params }) => params[0]?.from).length;
    return { items, asOwner, visitor: openShop(evm, { account: null, client: node.client }) };
  }

  it("are asked as each token's owner, whoever is looking, and not again at the next poll", async () => {
    const { items, visitor, asOwner } = await sellMany(12);
    const statuses = async () => (await visitor.store.load(items)).map(({ status }) => status);
    const expected = items.map((_, index) => (index === 1 ? "non-refundable" : "open"));
    expect(await statuses()).toEqual(expected);
    const asked = asOwner();
    expect(await statuses()).toEqual(expected);
    expect(asOwner()).toBe(asked);
  });

  it.for([
    { layout: "one list", pages: [[0, 14]] },
    {
      layout: "a later page",
      pages: [
        [0, 10],
        [10, 14],
      ],
    },
  ])("do not pass the no of the first tokens on to the rest, in $layout", async ({ pages }) => {
    const sale = await evm.deploy("GiftsFirstNft", [zeroAddress, PRICE, WINDOW]);
    const items = [];
    for (let id = 1; id <= 14; id++) {
      items.push(await evm.buy(sale));
      const friend = toHex(1000 + id, { size: 20 });
      if (id <= 10) await sale.write("transferFrom", [evm.buyer, friend, BigInt(id)], { from: evm.buyer });
    }
    const { store } = openShop(evm, { account: null });
    const results = [];
    for (const page of pages) results.push(...(await store.load(items.slice(...page))));
    expect(results.map(({ status }) => status)).toEqual(
      items.map((_, index) => (index < 10 ? "non-refundable" : "open")),
    );
  });

  it("let the holder return, and refuse the token that they really bar", async () => {
    const { items } = await sellMany(2);
    const shop = openShop(evm);
    expect(await shop.refusal(items[1])).toBe("not-eligible");
    const { plan, received } = await shop.giveBack([{ item: items[0] }]);
    expect([plan.calls[0].quoted.value, received]).toEqual([PRICE, PRICE]);
  });

  it("cost a few requests where owners hear the same no", async () => {
    const sale = await evm.deploy("TokenDeadlineNft", [zeroAddress, 0n, WINDOW]);
    for (let count = 0; count < 20; count++) await sale.write("buy", [], { from: evm.buyer });
    const node = await startNode(evm);
    const items = Array.from({ length: 20 }, (_, index) => sale.item(index + 1));
    const results = await openShop(evm, { account: null, client: node.client }).store.load(items);
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["non-refundable"]));
    expect(node.traffic.calls.filter(({ params }) => params[0]?.from).length).toBeLessThanOrEqual(8);
  });

  it("leave the item unknown, not a final sale, if the owner's answer cannot be had", async () => {
    const { item } = await sellNft(evm, "CallerNft");
    const node = await startNode(evm, ({ params }) => (params[0]?.from ? { status: 503 } : undefined));
    expect((await openShop(evm, { client: node.client }).look(item)).status).toBe("unavailable");
  });
});

it("gives the date on which a window opens, and opens it on an idle chain", async () => {
  const { sale, item } = await sellNft(evm, "BeginEndNft");
  const opens = { at: Number(await sale.read("getRefundGuaranteeBeginTime")) * 1000, estimated: false };
  const shop = openShop(evm);
  expect(await shop.state(item)).toMatchObject({ eligibility: "blocked", reason: "not-open-yet", window: { opens } });
  expect(await shop.refusal(item)).toBe("not-open-yet");
  await evm.test.increaseTime({ seconds: DAY });
  expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
});

it("voids a trial once it is used", async () => {
  const { sale, item } = await sellNft(evm, "TrickyNft");
  const shop = openShop(evm);
  expect(await shop.state(item)).toMatchObject({ status: "open" });
  await sale.write("use", [1n], { from: evm.buyer });
  expect(await shop.state(item)).toMatchObject({ status: "non-refundable" });
  expect(await shop.refusal(item)).toBe("not-eligible");
});

it("follows a transfer, and a deadline that the seller moves", async () => {
  const { sale, item } = await sellNft(evm, "GuaranteeNft");
  const shop = openShop(evm, { account: evm.other });
  await evm.travel(WINDOW + 1);
  expect(await shop.state(item)).toMatchObject({ status: "expired", isHolder: false });
  await sale.write("setEnd", [(await evm.now()) + DAY]);
  await sale.write("transferFrom", [evm.buyer, evm.other, 1n], { from: evm.buyer });
  expect(await shop.state(item)).toMatchObject({ status: "open", isHolder: true });
  expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
});

describe("with no purchase to read", () => {
  it("uses the collection's window, before a mint and for an unminted id", async () => {
    const sale = await evm.deploy("GuaranteeNft", [zeroAddress, PRICE, WINDOW]);
    const at = Number(await sale.read("getRefundGuaranteeEndTime")) * 1000;
    for (const item of [sale.item(), sale.item(7)]) {
      const state = await openShop(evm).state(item);
      expect(state).toMatchObject({ status: "open", eligibility: "not-holder", window: { deadline: { at } } });
      expect(state).not.toHaveProperty("quote");
    }
  });

  it("uses a duration", async () => {
    const { sale } = await sellNft(evm, "TokenDeadlineNft");
    expect(await openShop(evm).state(sale.item())).toMatchObject({ window: { deadline: null, days: 14 } });
  });

  it.for(["TimedNft", "TrickyNft", "ViewlessNft"])("falls back on the terms, or says nothing: %s", async (name) => {
    const sale = await evm.deploy(name, [zeroAddress, PRICE, WINDOW]);
    const shop = openShop(evm);
    for (const item of [sale.item(), sale.item(1)]) {
      expect((await shop.look(item)).status).toBe("unavailable");
      expect(await shop.state({ ...item, terms: { days: 7 } })).toMatchObject({ window: { days: 7 } });
    }
  });

  it("knows a burned token by the deadline that it left behind", async () => {
    const sale = await evm.deploy("FinalNft", [PRICE, 100n]);
    const item = await evm.buy(sale);
    await sale.write("refund", [1n], { from: evm.buyer });
    const state = await openShop(evm).state({ ...item, terms: { days: 7 } });
    expect(state).toMatchObject({ status: "non-refundable", reason: "already-used" });
  });

  it("prefers the duration to the terms, though a view reverts for an unminted id", async () => {
    const sale = await evm.deploy("TokenDeadlineNft", [zeroAddress, PRICE, WINDOW]);
    expect(await openShop(evm).state({ ...sale.item(1), terms: { days: 7 } })).toMatchObject({ window: { days: 14 } });
  });

  it.for(["TokenDeadlineNft", "CurtNft"])(
    "is not misled by unminted ids of %s, for which a view looks absent",
    async (name) => {
      const { sale, item } = await sellNft(evm, name);
      const unminted = Array.from({ length: 20 }, (_, index) => sale.item(100 + index));
      const results = await openShop(evm).store.load([...unminted, item]);
      expect(results.at(-1)!.state).toMatchObject({ status: "open", isHolder: true });
    },
  );
});

describe("with no refund views", () => {
  it("calls a plain token a final sale", async () => {
    const { item } = await sellNft(evm, "PlainNft");
    const coin = await evm.deploy("Coin", ["USD", 6]);
    const shop = openShop(evm);
    for (const each of [item, coin.item()]) {
      expect(await shop.state(each)).toMatchObject({ status: "non-refundable", reason: "not-eligible" });
    }
    expect(await shop.refusal(item)).toBe("not-eligible");
  });

  it("needs no setting for a refund call with a listed name, and heeds one", async () => {
    const { item } = await sellNft(evm, "ViewlessNft");
    const { contract } = item;
    expect(await openShop(evm, { account: null }).state(item)).toMatchObject({ status: "open" });
    const none = openShop(evm, { contracts: [{ contract, dialect: "none" }] });
    expect(await none.state(item)).toMatchObject({ status: "non-refundable" });

    const contracts = [{ contract, dialect: "dry-run-only" }];
    expect((await openShop(evm, { contracts, account: null }).look(item)).status).toBe("unavailable");
    expect((await openShop(evm, { contracts }).giveBack([{ item }])).received).toBe(PRICE);
  });
});

describe("a marketplace's own dialect", () => {
  const boutique = defineDialect({
    name: "boutique",
    token: "erc721",
    deadline: { view: "orderOf(uint256)", field: 1, of: 2 },
    quote: { view: "orderOf(uint256)", field: 0, of: 2 },
    inclusive: true,
    quoteInNative: true,
    refund: "giveBack(uint256)",
  });

  it.for(["detected", "set"])("works when %s", async (how) => {
    const { sale, item } = await sellNft(evm, "BoutiqueNft");
    const contracts = [{ contract: sale.address, dialect: boutique }];
    const shop = openShop(evm, how === "set" ? { contracts } : { dialects: [boutique] });
    const at = ((await evm.now()) + WINDOW) * 1000;
    expect(await shop.state(item)).toMatchObject({ window: { deadline: { at } }, quote: { value: PRICE } });
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  });

  it("is an error on a contract that lacks its views", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const { error } = await openShop(evm, { contracts: [{ contract: item.contract, dialect: boutique }] }).look(item);
    expect(error).toMatchObject({ code: "unreadable-contract", message: expect.stringContaining("boutique") });
  });
});

it("reads through a proxy, and notices each upgrade", async () => {
  const logic = (name: string) => evm.deploy(name, [zeroAddress, PRICE, WINDOW]);
  const proxy = await evm.deploy("UpgradeableProxy", [(await logic("PlainNft")).address]);
  const item = await evm.buy(evm.at("PlainNft", proxy.address));
  const shop = openShop(evm);
  expect(await shop.state(item)).toMatchObject({ status: "non-refundable" });
  for (const name of ["TokenDeadlineNft", "EndTimeMapNft"]) {
    await proxy.write("upgradeTo", [(await logic(name)).address]);
    expect(await shop.state(item)).toMatchObject({ status: "open", window: { deadline: { estimated: false } } });
  }
  expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
});
