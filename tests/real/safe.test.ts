import { parseEther } from "viem";
import { beforeAll, describe, expect, it } from "vitest";
import { linkTo, until } from "../chain/returns/visit";
import { chainForFile, PRICE, sellNft } from "../support/evm-shop";
import { memoryStorage } from "../support/storage";
import { stubPage } from "../support/wallet-page";
import { deploySafeContracts, openSafeApp } from "./support/safe";
import { expectPaidReturn, shapes } from "./support/shapes";
import { openStore } from "./support/store";

const evm = chainForFile();
let contracts;
beforeAll(async () => void (contracts = await deploySafeContracts(evm)));

/** Only the purchase is made in the Safe's name without its owners. */
async function buyWithSafe(sell) {
  const safe = await contracts.createSafe();
  const asSafe = { ...evm, buyer: safe.address };
  await evm.test.setBalance({ address: safe.address, value: parseEther("1") });
  await evm.test.impersonateAccount(safe);
  const sold = await sell(asSafe);
  await evm.test.stopImpersonatingAccount(safe);
  stubPage();
  return { asSafe, sold, app: openSafeApp(evm, safe, contracts.multiSend) };
}

describe("a return through Safe's provider and contracts", () => {
  async function propose() {
    const { asSafe, sold, app } = await buyWithSafe((asSafe) => sellNft(asSafe, "TimedNft"));
    const storage = memoryStorage();
    const store = openStore(evm, app.wallet, { storage });
    const ending = store.requestReturn(await store.preview([{ item: sold.item }]));
    await until(() => expect(store.returns()).toMatchObject([{ state: { step: "submitted" } }]));
    return { safe: asSafe.buyer, sale: sold.sale, proposal: app.proposals[0], store, storage, ending };
  }

  it("waits for the owners with no dead link, and then pays the Safe", async () => {
    const { safe, store, proposal, ending } = await propose();
    const before = await evm.balance(safe);
    expect(store.returns()[0].explorerUrl).toBeUndefined();
    const hash = await proposal.execute();
    expect(await ending).toMatchObject([{ step: "completed", paid: { value: PRICE }, explorerUrl: linkTo(hash) }]);
    expect((await evm.balance(safe)) - before).toBe(PRICE);
  });

  it.for([
    ["pays", () => {}, { step: "completed", paid: { value: PRICE } }],
    ["fails", (sale) => sale.write("setDeadline", [1n, 1n]), { status: "rejected", reason: "expired" }],
  ])("is found with no wallet, if it %s while the page is closed", async ([, meanwhile, state]) => {
    const { safe, sale, store, storage, proposal } = await propose();
    store.destroy();
    await meanwhile(sale);
    await proposal.execute();
    const later = openStore(evm, undefined, { storage, account: safe });
    await until(() => expect(later.returns()).toMatchObject([{ state }]));
  });

  it("ends when the owners throw it out", async () => {
    const { proposal, ending } = await propose();
    proposal.details.txStatus = "CANCELLED";
    expect(await ending).toMatchObject([{ status: "rejected", reason: "dropped" }]);
  });

  it("leaves the item open if it is declined", async () => {
    const { sold, app } = await buyWithSafe((asSafe) => sellNft(asSafe, "TimedNft"));
    app.declines = true;
    const store = openStore(evm, app.wallet);
    expect(await store.requestReturn(await store.preview([{ item: sold.item }]))).toMatchObject([{ status: "open" }]);
  });

  it.for(Object.keys(shapes))("of %s pays, with one proposal for all that can follow at once", async (name) => {
    const { asSafe, sold, app } = await buyWithSafe(shapes[name]);
    app.executesAtOnce = true;
    await expectPaidReturn(asSafe, openStore(evm, app.wallet, { contracts: sold.contracts }), sold);
    expect(app.proposals.map(({ calls }) => calls.length)).toEqual(sold.isLater ? [1, 1] : [sold.actions?.length ?? 1]);
  });
});
