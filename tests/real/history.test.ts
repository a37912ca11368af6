import { encodeFunctionData, toHex } from "viem";
import { describe, expect, it } from "vitest";
import { startNode, without } from "../support/evm-node";
import { openShop, PRICE, sellNft } from "../support/evm-shop";
import { sellUnlockKey } from "../support/shapes";
import { callAs } from "../support/wallet-accounts";
import { stubPage } from "../support/wallet-page";
import { deployEntryPoint } from "./support/bundler";
import { FORKS, gethForSuite, keyOf } from "./support/geth";
import { deploySafeContracts, openSafeApp } from "./support/safe";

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

  it.for(["TimedNft", "EventlessNft"])(
    "verifies a smart account's return to %s, with traces and without",
    async (name) => {
      const [{ sale }, account] = [await sellNft(evm, name), await evm.deploy("SmartAccount")];
      await callAs(account, sale, "buy", [], PRICE);
      const data = encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [2n] });
      const { transactionHash: transaction } = await account.write("execute", [sale.address, 0n, data]);
      for (const quirk of [undefined, without("debug_traceTransaction")]) {
        const { store } = openShop(evm, { client: (await startNode(evm, quirk)).client });
        expect(await store.verifyReturn({ ...sale.item(), transaction })).toMatchObject({ paid: { value: PRICE } });
      }
    },
  );

  it("with no traces, verifies a smart account's cancellation of an Unlock key, behind its proxy", async () => {
    const [{ sale, item }, account] = [await sellUnlockKey(evm), await evm.deploy("SmartAccount")];
    await sale.write("transferFrom", [evm.buyer, account.address, 1n], { from: evm.buyer });
    const data = encodeFunctionData({ abi: sale.abi, functionName: "cancelAndRefund", args: [1n] });
    const { transactionHash: transaction } = await account.write("execute", [sale.address, 0n, data]);
    const { store } = openShop(evm, { client: (await startNode(evm, without("debug_traceTransaction"))).client });
    expect(await store.verifyReturn({ ...sale.item(), transaction })).toMatchObject({ lines: [{ item }] });
  });

  it("with no traces, verifies the returns of a Safe, an ERC-4337 and an EIP-7702 account, singly and in a batch", async () => {
    const [{ sale }, safes, parts] = [
      await sellNft(evm, "TimedNft"),
      await deploySafeContracts(evm),
      await deployEntryPoint(evm),
    ];
    const [safe, account] = [await safes.createSafe(), await parts.simpleAccount(keyOf("owner"))];
    const delegated = await parts.delegatedAccount(keyOf("delegator"));
    await sale.write("buyMany", [8n], { from: evm.buyer, value: 8n * PRICE });
    const { store } = openShop(evm, { client: (await startNode(evm, without("debug_traceTransaction"))).client });
    stubPage();
    const app = openSafeApp(evm, safe, safes.multiSend);
    const bySafe = async (calls) => {
      const params = [{ from: safe.address, chainId: toHex(evm.chain.id), calls }];
      await app.wallet.request({ method: "wallet_sendCalls", params } as never);
      return app.proposals.at(-1).execute();
    };
    const byOperationOf = (sender) => async (calls) => {
      const { wallet, bundles } = parts.connect(sender, { isSponsored: true });
      await wallet.sendUserOperation({ calls });
      return bundles[0].transactionHash;
    };

    for (const [{ address }, run, ids] of [
      [safe, bySafe, [1n]],
      [safe, bySafe, [2n, 3n]],
      [account, byOperationOf(account), [4n]],
      [account, byOperationOf(account), [5n, 6n]],
      [delegated, byOperationOf(delegated), [7n]],
      [delegated, byOperationOf(delegated), [8n, 9n]],
    ] as const) {
      for (const id of ids) await sale.write("transferFrom", [evm.buyer, address, id], { from: evm.buyer });
      const refundOf = (id) => encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [id] });
      const transaction = await run(ids.map((id) => ({ to: sale.address, data: refundOf(id) })));
      expect(await store.verifyReturn({ ...sale.item(), transaction })).toMatchObject({
        account: address.toLowerCase(),
        lines: ids.map((id) => ({ item: sale.item(id) })),
      });
    }
  });
});
