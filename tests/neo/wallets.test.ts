import { EventEmitter } from "node:events";
import { neoSource } from "refundkit/neo";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { useShop } from "./support/shop";
import { newPerson } from "./support/wallets";

const shop = useShop();
let source, call, buyer;

beforeAll(async () => {
  const purchase = await shop.buyPrint();
  buyer = purchase.buyer;
  source = neoSource({ rpcUrl: shop.chain.url });
  [call] = (await source.prepare([{ item: purchase.item }], { account: buyer.hash })).calls;
  call.ticket = await source.intend(call);
});

const failingWith = (error) => ({ ...buyer.nep21, invoke: () => Promise.reject(error) });
const walletConnect = (chainId) => ({
  emitter: new EventEmitter(),
  getAccountAddress: () => buyer.address,
  getChainId: () => chainId,
  invokeFunction: vi.fn(async () => "AB".repeat(32)),
});

describe("a wallet's answer", () => {
  it.for([
    { code: 10006, message: "Closed" },
    { type: "CANCELED", description: "Closed" },
    { code: 5000, message: "No" },
    { code: 1, message: "Rejected by the user" },
    new Error("Request failed", { cause: { code: 4001 } }),
    Object.assign(new Error(), { payload: { code: 5000 } }),
    "User rejected the request",
    "User declined",
    new Error("Denied by user"),
  ])("%o is a decline", async (error) => {
    expect(await source.send(call, failingWith(error))).toBe("declined");
  });

  it.for([
    [{ code: 10007, message: "Low" }, "no-gas"],
    [{ type: "INSUFFICIENT_FUNDS" }, "no-gas"],
    [{ code: 10004, message: "Contract execution failed", data: { exception: "NEP11:RefundExpired" } }, "expired"],
    [{ type: "FAILED", message: "Failed", detail: { exception: "user rejected" } }, "unknown"],
    [new Error("Execution state is FAULT. Exception: NEP11:NotOwner"), "not-owner"],
  ])("%o means that nothing was sent", async ([error, unsent]) => {
    expect(await source.send(call, failingWith(error))).toEqual({ unsent, cause: error });
  });

  it.for([
    { code: 10005, message: "The requested operation was cancelled due to timeout." },
    { type: "RPC_ERROR", message: "Transaction rejected" },
    new Error("Socket closed"),
  ])("%o leaves it open", async (error) => {
    await expect(source.send(call, failingWith(error))).rejects.toBe(error);
  });

  it("leaves it open when it is no hash", async () => {
    await expect(source.send(call, { ...buyer.nep21, invoke: async () => ({}) })).rejects.toThrow(/hash/);
  });

  it("is no-gas when the node says so", async () => {
    const poor = newPerson(shop.chain);
    const { item } = await shop.buyPrint({ buyer: poor, gas: 0 });
    const store = shop.open(poor);
    expect(await store.requestReturn(await store.preview([{ item }]))).toMatchObject([{ reason: "no-gas" }]);
  });
});

describe("a wallet", () => {
  it("is not asked while on another network", async () => {
    const { nep21, invoker } = buyer;
    const elsewhere = [
      { ...nep21, network: 860833102 },
      { ...invoker, options: { ...invoker.options, networkMagic: 860833102 } },
      walletConnect("neo3:mainnet"),
    ];
    for (const wallet of elsewhere) expect(await source.send(call, wallet)).toEqual({ unsent: "wrong-chain" });
    expect(buyer.transaction).toBeUndefined();
  });

  it("over WalletConnect is asked on a private network, which has no explorer", async () => {
    expect(await source.send(call, walletConnect("neo3:private"))).toEqual({
      ticket: expect.stringContaining(`0x${"ab".repeat(32)}`),
    });
  });

  it("is followed from account to account, with no prompt while it is not connected", async () => {
    const { nep21, address } = newPerson(shop.chain);
    const getAccounts = vi.spyOn(Object.assign(nep21, { connected: false }), "getAccounts");
    const heard = [];
    const stop = source.watchAccount(nep21, (account) => heard.push(account));
    await expect.poll(() => heard).toEqual([null]);
    expect(getAccounts).not.toHaveBeenCalled();
    Object.assign(nep21, { connected: true }).emit("accountchanged");
    await expect.poll(() => heard).toEqual([null, address]);
    stop();
    expect(nep21.eventNames()).toEqual([]);
  });

  it("over WalletConnect is followed as its session ends", async () => {
    const wallet = walletConnect("neo3:private");
    const store = shop.open(undefined, { wallet });
    await expect.poll(store.account).toBe(buyer.hash);
    wallet.getAccountAddress = () => null;
    wallet.emitter.emit("session");
    await expect.poll(store.account).toBe(null);
  });
});
