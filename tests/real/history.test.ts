import { encodeFunctionData } from "viem";
import { describe, expect, it } from "vitest";
import { startNode, without } from "../support/evm-node";
import { openShop, PRICE, sellNft } from "../support/evm-shop";
import { callAs } from "../support/wallet-accounts";
import { FORKS, gethForSuite } from "./support/geth";

describe.for(FORKS)("history on geth $fork", ({ isAmsterdam }) => {
  const evm = gethForSuite(isAmsterdam);

  it("finds items, explains one, and verifies its return", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    await sale.write("buyMany", [20n], { from: evm.buyer, value: 20n * PRICE });
    const { store } = openShop(evm);
    const { items, complete } = await store.findItems([sale.item()]);
    expect([items.length, complete]).toEqual([21, true]);
    expect(await store.explain(item)).toMatchObject({ payout: { value: PRICE }, paysSmartAccount: true });

    const { transactionHash: transaction } = await sale.write("refund", [1n], { from: evm.buyer });
    const returned = { transaction, lines: [{ item }], paid: { value: PRICE } };
    expect(await store.findReturns([sale.item()])).toMatchObject({ returns: [returned], complete: true });
  });

  it("verifies a smart account's return, with traces and without", async () => {
    const [{ sale }, account] = [await sellNft(evm, "TimedNft"), await evm.deploy("SmartAccount")];
    await callAs(account, sale, "buy", [], PRICE);
    const data = encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [2n] });
    const { transactionHash: transaction } = await account.write("execute", [sale.address, 0n, data]);
    for (const quirk of [undefined, without("debug_traceTransaction")]) {
      const { store } = openShop(evm, { client: (await startNode(evm, quirk)).client });
      expect(await store.verifyReturn({ ...sale.item(), transaction })).toMatchObject({ paid: { value: PRICE } });
    }
  });
});
