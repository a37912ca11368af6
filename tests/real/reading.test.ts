import { toFunctionSelector, toHex } from "viem";
import { describe, expect, it } from "vitest";
import { type Quirk, startNode } from "../support/evm-node";
import { openShop } from "../support/evm-shop";
import { chained, noOverrides } from "../support/proxy-faults";
import { deployClone, sellShape } from "../support/shapes";
import { FORKS, gethForSuite } from "./support/geth";

// As public nodes are. After Amsterdam that does not pay for a full request's output.
const gasCapped: Quirk = ({ method, params }, forward) =>
  forward({ method, params: params.with(0, { ...params[0], gas: toHex(30_000_000) }) });

describe.for(FORKS)("geth $fork", ({ isAmsterdam }) => {
  const evm = gethForSuite(isAmsterdam);

  it.for([
    { node: "with state overrides", quirk: undefined, most: 7 },
    { node: "without them", quirk: noOverrides, most: 14 },
  ])("reads 1,000 tokens $node", async ({ quirk, most }) => {
    const sale = await evm.deploy("SoldOutNft");
    const items = Array.from({ length: 1000 }, (_, id) => sale.item(id + 1));
    const { client, traffic } = await startNode(evm, chained(quirk, gasCapped));
    const { store } = openShop(evm, { client, account: null });
    expect(new Set((await store.load(items)).map(({ status }) => status))).toEqual(new Set(["open"]));
    expect(traffic.calls.length).toBeLessThanOrEqual(most);
  });

  it("scans code, behind proxies too", async () => {
    const { sale } = await sellShape(evm, "OddNamesNft");
    const proxies = [await deployClone(evm, sale.address)];
    for (const name of ["SlotProxy", "ProxyByBeacon", "UpgradeableProxy"])
      proxies.push((await evm.deploy(name, [sale.address])).address);
    const sales = [sale, ...proxies.map((address) => evm.at("OddNamesNft", address))];
    for (const each of sales.slice(1)) await evm.buy(each);
    const sellBack = toFunctionSelector("sellBack(uint256)");
    const load = () => openShop(evm, { account: null }).store.load(sales.map((each) => each.item(1)));
    expect((await load()).map(({ status }) => status)).toEqual(sales.map(() => "non-refundable"));
    for (const each of sales) await each.write("allow", [sellBack]);
    expect((await load()).map(({ error }) => error?.message.includes(sellBack))).toEqual(sales.map(() => true));
  });

  it("finds a request that is paid in an ERC-20 a week later", async () => {
    const { sale, item } = await sellShape(evm, "RequestNft", {
      coin: await evm.deploy("Coin", ["USD", 18]),
      more: [604_800, true],
    });
    await sale.write("requestRefund", [1n], { from: evm.buyer });
    const [facts] = (await openShop(evm).source.read([item], { account: evm.buyer })).facts;
    expect(facts).toMatchObject({ claim: { ready: false, at: { at: ((await evm.now()) + 604_800) * 1000 } } });
  });
});
