import { defineDialect } from "refundkit/evm";
import { type Address, concat, pad, toFunctionSelector, toHex, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { countRoundTrips, startNode, without } from "../support/evm-node";
import { chainForFile, openShop } from "../support/evm-shop";
import { chained, noOverrides } from "../support/proxy-faults";
import { deployClone, SHAPE_PRICE as PRICE, sellShape } from "../support/shapes";

const evm = chainForFile();
const FINAL = { status: "non-refundable", reason: "not-eligible" };
const NOT_OPEN = { status: "open", window: { opens: null } };
const visit = (item, options = {}) => openShop(evm, { account: null, ...options }).look(item);
const deployCoin = () => evm.deploy("Coin", ["USD", 18]);

async function sellWith(signature: string, pricing = {}) {
  const sold = await sellShape(evm, "OddNamesNft", pricing);
  await sold.sale.write("allow", [toFunctionSelector(signature)]);
  return sold;
}

function expectSelectorNamed({ status, error }, signature: string) {
  expect([status, error.code]).toEqual(["unavailable", "needs-setting"]);
  expect(error.message).toContain(toFunctionSelector(signature));
  expect(error.message).toContain("defineDialect({");
}

describe("a function with an unknown name", () => {
  it("is no refund if it burns or yields, though the seller holds the token", async () => {
    for (const coin of [undefined, await deployCoin()]) {
      const { sale, item } = await sellShape(evm, "OddNamesNft", { coin });
      expect((await visit(item)).state).toMatchObject(FINAL);
      await sale.write("transferFrom", [evm.buyer, evm.seller, 1n], { from: evm.buyer });
      expect(await openShop(evm, { account: evm.seller }).state(item)).toMatchObject(FINAL);
    }
  });

  it.for(["sellBack(uint256)", "redeem(uint256[])", "exitTo(uint256,address)", "rageQuit(uint256)"])(
    "that takes the token and pays is named, and never called: %s",
    async (signature) => {
      for (const coin of [undefined, await deployCoin()]) {
        const { item } = await sellWith(signature, { coin });
        expectSelectorNamed(await visit(item), signature);
        expect(
          (
            await openShop(evm)
              .plan(item)
              .catch(() => ({ calls: [] }))
          ).calls,
        ).toEqual([]);
      }
    },
  );

  it("that gives a credit is named, and a burn beside the seller's withdraw is not", async () => {
    for (const coin of [undefined, await deployCoin()]) {
      const sellTo = async (holder: Address) => {
        const sale = await evm.deploy("OddCreditNft", [coin?.address ?? zeroAddress, holder]);
        await coin?.write("mint", [sale.address, 100n]);
        return sale;
      };
      expect((await visit((await sellTo(evm.seller)).item(1))).state).toMatchObject(FINAL);
      const sale = await sellTo(evm.buyer);
      expect((await visit(sale.item(1))).state).toMatchObject(FINAL);
      await sale.write("allow");
      expectSelectorNamed(await visit(sale.item(1)), "giveUp(uint256)");
    }
  });

  it("that refuses everyone is named if it speaks of a refund, which a mint's change does not count as", async () => {
    const shutWith = async (text: string) => visit((await sellShape(evm, "ShutNft", { more: [text] })).item);
    for (const text of ["Refunds are not open", "Sale: the buyers of this collection have no REFUND yet"])
      expectSelectorNamed(await shutWith(text), "moneyBack(uint256[])");
    expect((await shutWith("Staking is off for now")).state).toMatchObject(FINAL);
  });

  it("that refuses everyone is named behind a guard against re-entry, and by a usual custom error", async () => {
    const shutWith = async (text: string) => visit((await sellShape(evm, "GuardedShutNft", { more: [text] })).item);
    for (const text of ["Refunds are not open", ""]) expectSelectorNamed(await shutWith(text), "moneyBack(uint256)");
    expect((await shutWith("Staking is off for now")).state).toMatchObject(FINAL);
  });

  it("that wants a reason is found for a token that was paid for, after a gift was read", async () => {
    const { sale, item } = await sellShape(evm, "GiftsAndSalesNft");
    await sale.write("gift");
    const shop = openShop(evm, { account: null });
    expect(await shop.state(sale.item(2))).toMatchObject(FINAL);
    expectSelectorNamed(await shop.look(item), "handBack(uint256,string)");
  });

  it("is found though the escrow is empty, which a mint that wants coins does not look like", async () => {
    for (const coin of [undefined, await deployCoin(), await evm.deploy("UnderflowCoin")]) {
      expect((await visit((await sellShape(evm, "OddNamesNft", { coin })).item)).state).toMatchObject(FINAL);
      const { sale, item } = await sellWith("sellBack(uint256)", { coin });
      await sale.write("withdraw");
      expectSelectorNamed(await visit(item), "sellBack(uint256)");
    }
  });

  it("is told from a burn by a node that cannot simulate", async () => {
    const { client } = await startNode(evm, without("eth_simulateV1"));
    const coin = await deployCoin();
    expect((await visit((await sellShape(evm, "OddNamesNft", { coin })).item, { client })).state).toMatchObject(FINAL);
    const { item } = await sellWith("sellBack(uint256)", { coin });
    expectSelectorNamed(await visit(item, { client }), "sellBack(uint256)");
  });

  it("works once it is set", async () => {
    const { item } = await sellWith("sellBack(uint256)");
    const dialect = defineDialect({ name: "custom", token: "erc721", refund: "sellBack(uint256)" });
    const shop = openShop(evm, { contracts: [{ contract: item.contract, dialect }] });
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  });
});

describe("code behind", () => {
  async function buyBehind(kind: string, name: string) {
    const code = (await evm.deploy(name, [zeroAddress, PRICE])).address;
    const address = kind === "a clone" ? await deployClone(evm, code) : (await evm.deploy(kind, [code])).address;
    const sale = evm.at(name, address);
    return { sale, item: await evm.buy(sale) };
  }

  it.for(["a clone", "SlotProxy", "ProxyByBeacon", "UpgradeableProxy", "ListedRouter"])(
    "%s is scanned",
    async (kind) => {
      const { sale, item } = await buyBehind(kind, "OddNamesNft");
      expect((await visit(item)).state).toMatchObject(FINAL);
      await sale.write("allow", [toFunctionSelector("sellBack(uint256)")]);
      expectSelectorNamed(await visit(item), "sellBack(uint256)");
      expect((await openShop(evm).giveBack([{ item: (await buyBehind(kind, "Ticket")).item }])).received).toBe(PRICE);
    },
  );

  it("a router that lists no facets proves nothing", async () => {
    const { error } = await visit((await buyBehind("OpaqueRouter", "BareNft")).item);
    expect(error).toMatchObject({ code: "needs-setting", message: expect.stringContaining("code behind") });
  });
});

describe("a listed name with no views", () => {
  it("works on an ERC-1155", async () => {
    const edition = await evm.deploy("ReturnableEdition", [evm.buyer]);
    await evm.test.setBalance({ address: edition.address, value: 3n * PRICE });
    expect((await visit(edition.item(1))).status).toBe("unavailable");
    expect((await openShop(evm).giveBack([{ item: edition.item(1), quantity: 2n }])).received).toBe(2n * PRICE);
  });

  it("works on an ERC-1155 whose call takes no quantity", async () => {
    const ticket = await evm.deploy("EditionTicket", [evm.buyer]);
    await evm.test.setBalance({ address: ticket.address, value: 2n * PRICE });
    expect(await openShop(evm).state(ticket.item(1))).toMatchObject(NOT_OPEN);
    await ticket.write("cancelEvent");
    expect((await openShop(evm).giveBack([{ item: ticket.item(1) }])).received).toBe(2n * PRICE);
  });

  it("gets no button if it pays and takes nothing", async () => {
    for (const coin of [undefined, await deployCoin()]) {
      const result = await openShop(evm).look((await sellShape(evm, "RebateNft", { coin })).item);
      expectSelectorNamed(result, "claimRefund()");
      expect(result.error!.message).toContain('refund: "claimRefund()", item: "kept"');
    }
  });

  it("is not called refundable if it only burns", async () => {
    expect((await visit((await evm.deploy("RentalNft", [evm.buyer])).item(1))).state).toMatchObject(NOT_OPEN);
  });

  it("decides where there is no holder to try", async () => {
    const unminted = async (name) => (await evm.deploy(name, [zeroAddress, PRICE])).item();
    expect((await visit(await unminted("Ticket"))).error).toMatchObject({ code: "no-purchase" });
    expect((await visit(await unminted("BareNft"))).state).toMatchObject(FINAL);
  });

  it("blames an empty escrow on the seller", async () => {
    const { sale, item } = await sellShape(evm, "Ticket");
    await sale.write("withdraw");
    expect(await openShop(evm).refusal(item)).toBe("seller-cannot-pay");
  });
});

it("names refundContract where terms promise a refund that the token shows no sign of", async () => {
  const item = { ...(await sellShape(evm, "BareNft")).item, terms: { days: 14 } };
  expect(await visit(item)).toMatchObject({
    status: "unavailable",
    error: { message: expect.stringContaining("refundContract") },
  });
  expect((await visit(item, { contracts: [{ contract: item.contract, dialect: "none" }] })).state).toMatchObject(FINAL);
});

it("proves nothing on a node with no state overrides, where the commonest call still works", async () => {
  const { client } = await startNode(evm, chained(without("eth_simulateV1"), noOverrides));
  const { error } = await visit((await sellShape(evm, "BareNft")).item, { client });
  expect(error!.message).toContain("state overrides");
  const { sale, item } = await sellShape(evm, "EventTicket");
  await sale.write("cancelEvent");
  expect((await openShop(evm, { client }).giveBack([{ item }])).received).toBe(PRICE);
});

it("reads other spellings of views, with a call of another name", async () => {
  for (const name of ["SpelledNft", "RestockingNft"]) {
    const { item } = await sellShape(evm, name);
    expect((await visit(item)).state).toMatchObject({ status: "open", window: { deadline: { estimated: false } } });
    const [trials] = await openShop(evm).source.dryRun([{ item }], { account: null });
    expect(trials.holder).toMatchObject({ payout: { value: PRICE } });
    expect((await openShop(evm).giveBack([{ item }])).received).toBe(PRICE);
    expect((await visit(item)).state).toMatchObject({ status: "non-refundable", reason: "already-used" });
  }
});

it.for([true, false])(
  "is not said of a crowdfund that shows 0 before its milestone (deadline: %s)",
  async (hidesDeadline) => {
    const { sale, item } = await sellShape(evm, "MilestoneNft", { more: [hidesDeadline] });
    const token = await evm.deploy("MilestoneToken", [evm.buyer, hidesDeadline]);
    const shop = openShop(evm);
    const blank = await evm.deploy("BlankMilestoneToken", [evm.buyer]);
    for (const each of [item, token.item(), blank.item()]) expect(await shop.state(each)).toMatchObject(NOT_OPEN);
    await sale.write("fail");
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  },
);

it("is not said of the one token whose owner hears a yes", async () => {
  const sale = await evm.deploy("OneInManyNft", [zeroAddress, 0n]);
  await sale.write("buyMany", [40n], { from: evm.buyer });
  const items = Array.from({ length: 40 }, (_, index) => sale.item(index + 1));
  const results = await openShop(evm, { account: null }).store.load(items);
  expect(results.flatMap(({ status }, index) => (status === "non-refundable" ? [] : [index + 1, status]))).toEqual([
    7,
    "open",
  ]);
});

it("is not said where only a token's owner is told its deadline", async () => {
  const { state } = await visit((await sellShape(evm, "PrivateDeadlineNft")).item);
  expect(state).toMatchObject({ status: "open", window: { deadline: { estimated: false } } });
});

describe("a page of 200 plain collections, each with a burn, half of them behind proxies or clones,", () => {
  const IMPLEMENTATION_SLOT = "0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc";

  async function copyCollections() {
    const { sale } = await sellShape(evm, "OddNamesNft");
    const codeOf = async (address: Address) => (await evm.client.getCode({ address }))!;
    const own = await codeOf(sale.address);
    const proxy = await codeOf((await evm.deploy("SlotProxy", [sale.address])).address);
    const codes = [own, own, proxy, await codeOf(await deployClone(evm, sale.address))];
    const { accessList } = await evm.client.createAccessList({
      to: sale.address,
      data: concat([toFunctionSelector("ownerOf(uint256)"), pad("0x01")]),
    });
    return Promise.all(
      Array.from({ length: 200 }, async (_, index) => {
        const address = toHex(0xc0ffee00 + index, { size: 20 });
        await evm.test.setCode({ address, bytecode: codes[index % 4] });
        if (index % 4 === 2)
          await evm.test.setStorageAt({ address, index: IMPLEMENTATION_SLOT, value: pad(sale.address) });
        await evm.test.setStorageAt({
          address,
          index: accessList[0].storageKeys[0],
          value: pad(toHex(0xbeef0000 + index)),
        });
        return { ...sale.item(1), contract: address };
      }),
    );
  }

  it("takes at most 3 round trips and 1 MB, its next poll one, and nothing is scanned under `none`", async () => {
    const items = await copyCollections();
    const { client, traffic } = await startNode(evm);
    const counted = countRoundTrips(client);
    const { store } = openShop(evm, { client: counted.client, account: null });
    const statuses = async () => new Set((await store.load(items)).map(({ status }) => status));
    expect(await statuses()).toEqual(new Set(["non-refundable"]));
    expect(counted.depth()).toBeLessThanOrEqual(3);
    expect(traffic.bytes).toBeLessThan(1_000_000);

    const before = counted.depth();
    await statuses();
    expect(counted.depth() - before).toBe(1);

    traffic.calls.length = 0;
    await openShop(evm, { client, contracts: items.map(({ contract }) => ({ contract, dialect: "none" })) }).store.load(
      items,
    );
    expect(traffic.calls.filter(({ params }) => params[0].to)).toEqual([]);
  });
});
