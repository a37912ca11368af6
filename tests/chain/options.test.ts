import { defineDialect, evmSource } from "refundkit/evm";
import { createClient, http } from "viem";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { createRefundStore } from "refundkit/core";
import { expect, it, onTestFinished } from "vitest";
import { chainForFile, openShop, PRICE, sellNft, watchIncome } from "../support/evm-shop";

const evm = chainForFile();
const contract = `0x${"ab".repeat(20)}`;
const invalid = (words: string) =>
  expect.objectContaining({ code: "invalid-option", message: expect.stringContaining(words) });

it("needs one client for each chain, which knows its chain", () => {
  expect(() => evmSource({ clients: [] })).toThrow(invalid("`clients`"));
  expect(() => evmSource({ clients: [createClient({ transport: http(evm.url) })] })).toThrow(invalid("`chain`"));
  expect(() => evmSource({ clients: [evm.client, evm.client] })).toThrow(invalid("two for one chain"));
});

it.for([
  [{ contract: "0x12" }, "not an address"],
  [{ contract, paymentToken: "USDC" }, "paymentToken"],
  [{ contract, chainId: "1" }, "chainId"],
  [{ contract, deadlineUnit: "days" }, "blocks, seconds, milliseconds"],
  [{ contract, deadlineUnits: "blocks" }, "deadlineUnits"],
  [{ contract, dialect: "erc9999" }, "erc5507"],
  [{ contract, dialect: { name: "raw" } }, "dialect"],
  [{ contract, dialect: "erc5528" }, "`escrow`"],
  [{ contract, refundContract: "desk" }, "refundContract"],
  [{ contract, refundContract: contract, dialect: "none" }, "cannot go with"],
  [{ contract, resale: true }, "transfers, ends"],
  [{ contract, errors: { Nope: "nope" } }, "already-used"],
] as const)("refuses the settings %j", ([settings, words]) => {
  expect(() => evmSource({ clients: [evm.client], contracts: [settings as never] })).toThrow(invalid(words));
});

it.for([
  [{ token: "nft" }, "`token`"],
  [{ unit: "days" }, "`unit`"],
  [{ refund: undefined }, "`refund`"],
  [{ refund: "refund(uint256 id)" }, "no spaces"],
  [{ refund: "refund(uint256,uint256)" }, "not a call"],
  [{ deadline: "endsAt(string)" }, "not a view"],
  [{ deadline: { view: "order(uint256)", field: 2, of: 2 } }, "`field`"],
  [{ token: "erc20", deadline: "endsAt(uint256)" }, "takes an id"],
  [{ item: "burned" }, "`item`"],
  [{ claim: "collect(bytes)" }, "not a call"],
  [{ claimDelay: 60 }, "needs a `claim`"],
  [{ claim: "withdraw()", claimDelay: "7 days" }, "whole number of seconds"],
  [{ token: "sale" }, "too many numbers"],
  [{ deadlines: "endsAt()" }, "`deadlines`"],
] as const)("refuses the dialect %j", ([change, words]) => {
  const definition = { name: "mine", token: "erc721", refund: "refund(uint256)", ...change };
  expect(() => defineDialect(definition as never)).toThrow(invalid(words));
});

it("names the chains that it has a client for", async () => {
  const { error } = await openShop(evm).look({ chainId: 1, contract, tokenId: 1 });
  expect(error).toMatchObject({ code: "unknown-chain", message: expect.stringContaining("31337") });
});

it("says that a chainId must be a number", async () => {
  const { error } = await openShop(evm).look({ chainId: "31337" as never, contract, tokenId: 1 });
  expect(error!.message).toContain('"31337" is of type string, not a number');
});

it("takes an address and an id as they are pasted", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const pasted = { ...item, contract: ` ${item.contract.toUpperCase()}\n`, tokenId: " 1 " };
  const shop = openShop(evm, { contracts: [{ contract: pasted.contract, resale: "ends" }] });
  expect(await shop.store.inspect(pasted)).toEqual({ resale: "ends", pays: true });
  expect((await shop.giveBack([{ item: pasted }])).received).toBe(PRICE);
});

it("applies settings only on their own chain", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const statusWith = async (chainId: number) =>
    (await openShop(evm, { contracts: [{ contract: item.contract, chainId, dialect: "none" }] }).look(item)).status;
  expect(await statusWith(1)).toBe("open");
  expect(await statusWith(item.chainId)).toBe("non-refundable");
});

it("signs with a local account", async () => {
  const account = privateKeyToAccount(generatePrivateKey());
  await evm.test.setBalance({ address: account.address, value: PRICE });
  const { sale, item } = await sellNft(evm, "TimedNft");
  await sale.write("transferFrom", [evm.buyer, account.address, 1n], { from: evm.buyer });
  const store = createRefundStore({
    source: evmSource({ clients: [evm.client] }),
    wallet: evm.wallet(account),
    storage: null,
  });
  onTestFinished(store.destroy);
  const received = await watchIncome(evm, account.address);
  expect(await store.requestReturn(await store.preview([{ item }]))).toMatchObject([{ paid: { value: PRICE } }]);
  expect(await received()).toBe(PRICE);
});
