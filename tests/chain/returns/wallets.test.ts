import { createWalletClient, http, parseEther, toHex } from "viem";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { describe, expect, it } from "vitest";
import { chainForFile, PRICE, sellNft } from "../../support/evm-shop";
import { blindToPending, outages, when } from "../../support/proxy-faults";
import { DECLINED, walletError } from "../../support/wallet";
import { COMPLETED, linkTo, MINUTE, soon, visit } from "./visit";

const evm = chainForFile();

async function visitWithNft() {
  const { sale, item } = await sellNft(evm, "TimedNft");
  return Object.assign(await visit(evm, item), { sale, item });
}

describe("a plain return", () => {
  it("reports each step, leaves gas to the wallet, and completes in the block that holds it", async () => {
    const shop = await visitWithNft();
    const { request, hash, ending } = await shop.submit();
    expect(Object.keys(request).sort()).toEqual(["chainId", "data", "from", "to"]);
    expect(shop.state().explorerUrl).toBe(linkTo(hash));
    await evm.mine();
    expect(await ending).toMatchObject({ ...COMPLETED, explorerUrl: linkTo(hash) });
    expect(shop.steps()).toEqual(["signing", "submitted", "confirmed", "completed"]);
  });
});

describe("a plain account's wallet", () => {
  it("is asked nothing once it has answered, though no node shows its transaction", async () => {
    const shop = await visitWithNft();
    shop.quirk = blindToPending;
    await shop.submit();
    shop.wallet.asked.length = 0;
    shop.skip(10 * MINUTE);
    await shop.stays({ step: "submitted" });
    await evm.mine();
    await shop.shows(COMPLETED);
    expect(shop.wallet.asked).toEqual([]);
  });

  it("is blamed, and not the network, if it fails before the prompt", async () => {
    const shop = await visitWithNft();
    shop.wallet.methods.eth_chainId = () => Promise.reject(walletError(4900, "Disconnected"));
    expect(await (await shop.request()).ending).toMatchObject({ reason: "wallet-failed", canRetry: true });
  });
});

describe("a wallet on another chain", () => {
  it("is asked to switch", async () => {
    const shop = await visitWithNft();
    shop.wallet.chainId = 1;
    const { request } = await shop.ask();
    expect([shop.wallet.chainId, request.chainId]).toEqual([evm.chain.id, toHex(evm.chain.id)]);
  });

  it.for(["answers 300 ms before it is done", "is done and never answers"])("goes on if it %s", async (way) => {
    const shop = await visitWithNft();
    Object.assign(shop.wallet, { chainId: 1 }).methods.wallet_switchEthereumChain = () => {
      setTimeout(() => (shop.wallet.chainId = evm.chain.id), 300);
      return way.startsWith("answers") ? null : new Promise(() => {});
    };
    const { approve, ending } = await shop.ask();
    await approve();
    await evm.mine();
    expect(await ending).toMatchObject(COMPLETED);
  });

  it.for([31337, "31337", "eip155:31337"])("is not taken for one if it names the right chain as %o", async (id) => {
    const shop = await visitWithNft();
    shop.wallet.methods.eth_chainId = () => id;
    await shop.ask();
    expect(shop.wallet.asked.map(({ method }) => method)).not.toContain("wallet_switchEthereumChain");
  });

  it.for([
    ["plainly", walletError(4902)],
    ["inside another error", { code: -32603, message: "No", data: { originalError: { code: 4902 } } }],
    ["with a bare code", walletError(-32603, "")],
    ["in its own language", new Error("未知网络")],
  ])("is given the chain if it says %s that it lacks it", async ([, error]) => {
    const shop = await visitWithNft();
    const { methods } = Object.assign(shop.wallet, { chainId: 1 });
    const move = methods.wallet_switchEthereumChain;
    let added;
    methods.wallet_addEthereumChain = (chain) => void (added = chain);
    methods.wallet_switchEthereumChain = (chain) => (added ? move(chain) : Promise.reject(error));
    await shop.ask();
    expect(added).toMatchObject({ chainId: toHex(evm.chain.id), rpcUrls: [evm.url] });
  });

  it.for([
    ["declines to switch", () => Promise.reject(DECLINED), { status: "open" }],
    ["cannot switch", () => Promise.reject(new Error("Not implemented")), { reason: "wrong-chain", canRetry: true }],
    ["only says that it switched", () => null, { reason: "wrong-chain" }],
  ])("is sent nothing if it %s", async ([, answer, expected]) => {
    const shop = await visitWithNft();
    Object.assign(shop.wallet, { chainId: 1 }).methods.wallet_switchEthereumChain = answer;
    expect(await (await shop.request()).ending).toMatchObject(expected);
    expect(shop.wallet.prompts).toEqual([]);
  });
});

describe("a wallet's list of accounts", () => {
  it.for([[null], [{}], [[7]], [["0x12"]]])("does not hold up a load if it is %j", async ([accounts]) => {
    const shop = await visitWithNft();
    shop.wallet.accounts = accounts;
    shop.reload();
    expect(await shop.store.load([shop.item])).toMatchObject([{ state: { eligibility: "not-connected" } }]);
  });
});

describe("a change of account", () => {
  it("is followed, and leaves no listener behind", async () => {
    const { store, wallet, page } = await visitWithNft();
    for (const account of [evm.buyer, evm.other, null]) {
      wallet.switchAccount(account);
      await soon(() => expect(store.account()).toBe(account?.toLowerCase() ?? null));
    }
    store.destroy();
    expect([wallet.provider.listenerCount("accountsChanged"), page.listeners()]).toEqual([0, 0]);
  });

  it("is noticed on return to the page, for a wallet that is not in it", async () => {
    const { store, wallet } = await visitWithNft();
    await soon(() => expect(store.account()).toBe(evm.buyer.toLowerCase()));
    wallet.accounts = [evm.other];
    window.dispatchEvent(new Event("focus"));
    await soon(() => expect(store.account()).toBe(evm.other.toLowerCase()));
  });

  it.for(["none", "its own"])("sends nothing if it comes unannounced, to a client with %s", async (own) => {
    const shop = await visitWithNft();
    shop.reload({ wallet: shop.wallet.client(own === "none" ? undefined : evm.buyer) });
    shop.wallet.chainId = 1;
    shop.wallet.methods.wallet_switchEthereumChain = () =>
      void Object.assign(shop.wallet, { chainId: evm.chain.id, accounts: [evm.other] });
    expect(await (await shop.request()).ending).toMatchObject({ status: "rejected", reason: "wrong-account" });
    expect(shop.wallet.prompts).toEqual([]);
  });

  it("leaves a sent return with its own account and chain", async () => {
    const shop = await visitWithNft();
    await shop.submit();
    shop.wallet.chainId = 1;
    shop.wallet.switchAccount(evm.other);
    await shop.shows({ status: "open", eligibility: "not-holder" });
    await evm.mine();
    await shop.shows([{ account: evm.buyer.toLowerCase(), chainId: evm.chain.id }], () => shop.returned);
    expect(shop.store.returns()).toEqual([]);
    shop.wallet.switchAccount(evm.buyer);
    await shop.shows(COMPLETED);
  });
});

describe("an error from the prompt", () => {
  it("is a decline in any of its shapes, and leaves no trace", async () => {
    const shop = await visitWithNft();
    const shapes = [
      walletError(4001),
      walletError(5000),
      walletError("ACTION_REJECTED"),
      new Error("Failed", { cause: new Error("Failed", { cause: { code: 4001 } }) }),
      { code: -32603, message: "Internal error", data: { originalError: { code: 4001 } } },
      { error: { code: 4001 } },
      walletError(-32000, "MetaMask Tx Signature: User denied transaction signature."),
      new Error("Transaction was rejected"),
      "User rejected the request",
      "User canceled",
    ];
    for (const shape of shapes) {
      const { fail, ending } = await shop.ask();
      fail(shape);
      await soon(() => expect(shop.steps().at(-1), JSON.stringify(shape)).toBe("declined"));
      expect(await ending).toMatchObject({ status: "open" });
    }
    expect([shop.wallet.prompts.length, shop.storage.length]).toEqual([shapes.length, 0]);
    expect(shop.events.filter(({ type }) => type === "error")).toEqual([]);
  });

  it.for([walletError(3, "User rejected"), walletError(-32603, "execution reverted: rejected by user")])(
    "is no decline if it is a revert that says $message",
    async (error) => {
      const shop = await visitWithNft();
      const { fail, ending } = await shop.ask();
      await evm.travel(15 * 86_400);
      fail(error);
      expect(await ending).toMatchObject({ status: "rejected", reason: "expired", canRetry: false });
    },
  );

  it("ends a MetaMask smart transaction that was cancelled", async () => {
    const { fail, ending } = await (await visitWithNft()).ask();
    fail(walletError(-32603, "Transaction does not have a transaction hash, there was a problem"));
    expect(await ending).toMatchObject({ status: "rejected", reason: "cancelled", canRetry: true });
  });

  it("says so when there are no funds for gas, and asks only once", async () => {
    const shop = await visitWithNft();
    const { fail, ending } = await shop.ask();
    fail(walletError(-32000, "insufficient funds for gas * price + value"));
    expect(await ending).toMatchObject({ status: "rejected", reason: "no-gas", canRetry: true });
    expect(shop.wallet.prompts).toHaveLength(1);
  });

  it.for([
    walletError(-32603, "Request timed out"),
    walletError(-32000, "already known"),
    walletError(-32003, "Transaction rejected"),
    walletError(4900, "Disconnected"),
  ])("proves nothing if it says $message", async (error) => {
    const shop = await visitWithNft();
    const { send, fail } = await shop.ask();
    const hash = await send();
    fail(error);
    await shop.stays({ step: "signing", slow: true });
    await evm.mine();
    await shop.shows({ ...COMPLETED, explorerUrl: linkTo(hash) });
    expect(shop.wallet.prompts).toHaveLength(1);
  });
});

describe("a key in the page", () => {
  async function visitWithKey() {
    const account = privateKeyToAccount(generatePrivateKey());
    const { sale, item } = await sellNft(evm, "TimedNft");
    await sale.write("transferFrom", [evm.buyer, account.address, 1n], { from: evm.buyer });
    await evm.test.setBalance({ address: account.address, value: parseEther("1") });
    const shop = await visit(evm, item);
    const transport = http(shop.node.url, { retryCount: 0 });
    shop.reload({ wallet: createWalletClient({ account, chain: evm.chain, transport }) });
    return Object.assign(shop, { address: account.address });
  }

  it("follows its transaction when the node's answer to the broadcast is lost", async () => {
    const shop = await visitWithKey();
    shop.quirk = async (call, forward) =>
      call.method === "eth_sendRawTransaction" ? (await forward(call), { status: 504 }) : undefined;
    await shop.request();
    await shop.shows({ step: "submitted" });
    await evm.mine();
    await shop.shows(COMPLETED);
    expect(await evm.client.getTransactionCount({ address: shop.address })).toBe(1);
  });

  it("has sent nothing if the node fails before the signature", async () => {
    const shop = await visitWithKey();
    shop.quirk = when(() => shop.storage.length, outages["HTTP 429"]);
    expect(await (await shop.request()).ending).toMatchObject({ status: "rejected", reason: "no-connection" });
  });

  it("has sent nothing if it cannot pay for gas", async () => {
    const shop = await visitWithKey();
    await evm.test.setBalance({ address: shop.address, value: 1n });
    expect(await (await shop.request()).ending).toMatchObject({ status: "rejected", reason: "no-gas" });
  });
});

describe("a prompt that is never answered", () => {
  it("turns slow, and is not repeated until the buyer starts again", async () => {
    const shop = await visitWithNft();
    await shop.ask();
    shop.store.startAgain(shop.item);
    await shop.stays({ step: "signing" });
    shop.skip(2 * MINUTE);
    await shop.request();
    await shop.stays({ step: "signing", slow: true });
    expect(shop.wallet.prompts).toHaveLength(1);

    shop.store.startAgain(shop.item);
    await shop.submit();
    await evm.mine();
    await shop.stays(COMPLETED, 6);
    expect([shop.store.returns(), shop.returned]).toMatchObject([[{ paid: { value: PRICE } }], [{}]]);
  });
});
