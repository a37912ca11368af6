import { createClient, fallback, http, zeroAddress } from "viem";
import { describe, expect, it } from "vitest";
import { type Quirk, startNode, without } from "../support/evm-node";
import { behave, chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";
import { halfTheTime, lagging, when } from "../support/proxy-faults";

const evm = chainForFile();
const CAP = 2n ** 24n;

async function sellMany(name: string, count: number) {
  const sale = await evm.deploy(name, [zeroAddress, PRICE / 10n, WINDOW]);
  await sale.write("buyMany", [BigInt(count)], { from: evm.buyer, value: (BigInt(count) * PRICE) / 10n });
  return Array.from({ length: count }, (_, index) => ({ item: sale.item(index + 1) }));
}

describe("a plan", () => {
  async function sellAndCut() {
    const { sale, item } = await sellNft(evm, "TrickyNft");
    await behave(sale, "PaysAFifth");
    await evm.mine(50, 1);
    return item;
  }

  it("is not made at a block older than one that the source has read", async () => {
    const item = await sellAndCut();
    let isBehind = false;
    const { source } = openShop(evm, {
      client: (
        await startNode(
          evm,
          when(() => isBehind, lagging(51)),
        )
      ).client,
    });
    const context = { account: evm.buyer };
    await source.read([item], context);
    isBehind = true;
    await expect(source.prepare([{ item }], context)).rejects.toMatchObject({ code: "unreachable" });
    await expect(source.dryRun([{ item }], context)).rejects.toMatchObject({ code: "unreachable" });
    isBehind = false;
    expect((await source.prepare([{ item }], context)).calls).toMatchObject([{ payout: { value: PRICE / 5n } }]);
  });

  it("is not made at a block older than one that the store has seen", async () => {
    const item = await sellAndCut();
    const { source } = openShop(evm, { client: (await startNode(evm, lagging(51))).client });
    const context = { account: evm.buyer, height: Number(await evm.client.getBlockNumber()) };
    await expect(source.prepare([{ item }], context)).rejects.toMatchObject({ code: "unreachable" });
  });

  it("stays at its block behind a balancer with a node that lags", async () => {
    const item = await sellAndCut();
    const { source } = openShop(evm, { client: (await startNode(evm, halfTheTime(lagging(51)))).client });
    const context = { account: evm.buyer, height: Number(await evm.client.getBlockNumber()) };
    const payouts = [];
    for (let round = 0; round < 4; round++) {
      payouts.push(
        await source.prepare([{ item }], context).then(
          ({ calls }) => calls[0]!.payout?.value,
          ({ code }) => code,
        ),
      );
    }
    expect(payouts.filter((payout) => payout !== "unreachable")).toSatisfy(
      (made: unknown[]) => made.length > 0 && made.every((payout) => payout === PRICE / 5n),
    );
  });

  it("is made at once on a development chain that has started again", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const id = await evm.test.snapshot();
    await evm.mine(20, 1);
    const { source } = openShop(evm);
    const { height } = await source.read([item], { account: evm.buyer });
    await evm.test.revert({ id });
    await evm.travel(600);
    const plan = await source.prepare([{ item }], { account: evm.buyer, height: Number(height) });
    expect(plan.calls).toMatchObject([{ payout: { value: PRICE } }]);
  });
});

describe("eth_simulateV1", () => {
  const answering =
    (status: number): Quirk =>
    ({ method }) =>
      method === "eth_simulateV1" ? { status } : undefined;

  it.for([401, 404, 501, 503])("answered with %i does not block a return", async (status) => {
    const { item } = await sellNft(evm, "TimedNft");
    const { client } = await startNode(evm, answering(status));
    const { plan, received } = await openShop(evm, { client }).giveBack([{ item }]);
    expect(plan).toMatchObject({ calls: [{ payout: { value: PRICE } }], warnings: [] });
    expect(received).toBe(PRICE);
  });

  it("that fails after it has answered is an outage, and no cause for a warning", async () => {
    const edition = await evm.deploy("ReturnableEdition", [evm.buyer]);
    await evm.test.setBalance({ address: edition.address, value: 3n * PRICE });
    let isDown = false;
    const { client } = await startNode(evm, (...asked) => (isDown ? answering(502)(...asked) : undefined));
    const shop = openShop(evm, { client });
    expect((await shop.plan(edition.item(1))).warnings).toEqual([]);
    isDown = true;
    await expect(shop.plan(edition.item(1))).rejects.toMatchObject({ code: "unreachable" });
  });

  it("turned away by a spare does not either", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const nodes = [await startNode(evm, without("eth_simulateV1")), await startNode(evm, () => ({ status: 401 }))];
    const transport = fallback(
      nodes.map(({ url }) => http(url)),
      { retryCount: 0 },
    );
    const shop = openShop(evm, { client: createClient({ chain: evm.chain, transport }) });
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  });
});

it("keeps a preview of 200 lines when one call of each kind fails", async () => {
  const lines = await sellMany("TimedNft", 200);
  const failed = new Set<string>();
  const { client } = await startNode(evm, ({ method }) =>
    failed.has(method) ? undefined : failed.add(method) && { status: 502 },
  );
  const { calls, refused } = await openShop(evm, { client }).store.preview(lines);
  expect([...failed]).toEqual(expect.arrayContaining(["eth_call", "eth_simulateV1", "eth_estimateGas"]));
  expect(refused).toEqual([]);
  expect(calls.map(({ payout }) => payout!.value)).toEqual(lines.map(() => PRICE / 10n));
});

it("splits a batch that is over the gas cap into as few as fit", async () => {
  const lines = await sellMany("CostlyBatch", 200);
  const start = await evm.client.getBlockNumber();
  const { plan, received } = await openShop(evm).giveBack(lines);
  expect(received).toBe(20n * PRICE);
  const blocks = await Promise.all(
    plan.calls.map((_, index) => evm.client.getBlock({ blockNumber: start + BigInt(index + 1) })),
  );
  const used = blocks.map(({ gasUsed }) => gasUsed);
  expect(used.filter((gas) => gas > CAP)).toEqual([]);
  expect(BigInt(used.length)).toBe(used.reduce((sum, gas) => sum + gas) / CAP + 1n);
});

it("splits a batch that its contract finds too long", async () => {
  const { plan, received } = await openShop(evm).giveBack(await sellMany("ShortBatch", 7));
  expect(plan.calls.map(({ lines }) => lines.length)).toEqual([3, 3, 1]);
  expect(received).toBe((7n * PRICE) / 10n);
});
