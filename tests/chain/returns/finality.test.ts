import { evmSource } from "refundkit/evm";
import { describe, expect, it } from "vitest";
import { startNode } from "../../support/evm-node";
import { chainForFile, PRICE, sellNft } from "../../support/evm-shop";
import { logsLimitedTo } from "../../support/proxy-faults";
import { COMPLETED, meanwhile, reorg, visit } from "./visit";

const evm = chainForFile();

/** Makes each return in a block of its own, and gives the tickets of their endings. */
async function returnEach(items) {
  const source = evmSource({ clients: [evm.client] });
  const tickets = [];
  for (const item of items) {
    const [call] = (await source.prepare([{ item }], { account: evm.buyer })).calls;
    const sent = await source.send({ ...call, ticket: await source.intend(call) }, evm.wallet(evm.buyer));
    await evm.mined(JSON.parse(sent.ticket).hash);
    const ending = await source.check(sent.ticket, {});
    expect(ending).toMatchObject({ step: "completed", final: false, paid: { value: PRICE } });
    tickets.push(ending.ticket);
  }
  return tickets;
}

async function finishedReturns(count: bigint) {
  const { sale } = await sellNft(evm, "TimedNft");
  await sale.write("buyMany", [count], { from: evm.buyer, value: PRICE * count });
  return returnEach(Array.from({ length: Number(count) }, (_, index) => sale.item(index + 1)));
}

/** As on a page that has just loaded. */
async function checkAll(tickets, quirk?) {
  const { client, traffic } = await startNode(evm, quirk);
  const { check } = evmSource({ clients: [client] });
  const answers = await Promise.all(tickets.map((ticket) => check(ticket, {})));
  return { calls: traffic.calls.length, endings: answers.map(({ step, final }) => (final ? "final" : step)) };
}

describe("finished returns that are checked together", () => {
  it("cost two calls, and are each told apart when blocks are replaced or become final", async () => {
    const tickets = await finishedReturns(8n);
    expect(await checkAll(tickets)).toEqual({ calls: 2, endings: Array(8).fill("completed") });

    await reorg(evm, 2);
    await evm.mine(59);
    const expected = ["final", "final", "final", "completed", "completed", "completed", "submitted", "submitted"];
    expect((await checkAll(tickets)).endings).toEqual(expected);
    expect((await checkAll(tickets, logsLimitedTo(1))).endings).toEqual(expected);
  });
});

describe("a ticket", () => {
  it("of version 1 is still followed", async () => {
    const [ticket] = await finishedReturns(1n);
    const { firstBlock, sentSteps, mined, ...rest } = JSON.parse(ticket);
    expect((await checkAll([JSON.stringify({ ...rest, version: 1 })])).endings).toEqual(["completed"]);
  });

  it.for([
    ["shorter", 0],
    ["longer", 100],
  ])("is void once its development chain is reset, and the new one is %s", async ([, blocks]) => {
    await evm.mine(10);
    const [ticket] = await finishedReturns(1n);
    await evm.client.request({ method: "anvil_reset", params: [] });
    await sellNft(evm, "TimedNft");
    await evm.mine(blocks);
    const { check } = evmSource({ clients: [evm.client] });
    expect(await check(ticket, {})).toMatchObject({ step: "rejected", final: true, gone: true });
  });
});

describe("a token that is bought anew after a development chain's reset", () => {
  const reset = () => evm.client.request({ method: "anvil_reset", params: [] });

  it.for(["had completed", "was in flight"])("is open, though its earlier return %s", async (fate) => {
    await reset();
    const { item } = await sellNft(evm, "TimedNft");
    await evm.mine(20);
    const shop = await visit(evm, item);
    await shop.submit();
    if (fate === "had completed") await evm.mine().then(() => shop.shows(COMPLETED));

    await reset();
    await meanwhile(evm, async () => expect((await sellNft(evm, "TimedNft")).item).toEqual(item));
    await shop.shows({ status: "open", isHolder: true });
    shop.reload();
    await shop.shows({ status: "open", isHolder: true });
    await shop.lists([]);
  });
});
