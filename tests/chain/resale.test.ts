import { parseEther, zeroAddress } from "viem";
import { expect, it } from "vitest";
import { startNode, without } from "../support/evm-node";
import { behave, chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";

const evm = chainForFile();
const inspect = (item, options = {}) => openShop(evm, { account: null, ...options }).store.inspect(item);

it("finds that the right goes with the token, as it then does", async () => {
  const { sale, item } = await sellNft(evm, "TimedNft");
  expect(await inspect(item)).toEqual({ resale: "transfers", pays: true });
  await sale.write("transferFrom", [evm.buyer, evm.other, 1n], { from: evm.buyer });
  expect((await openShop(evm, { account: evm.other }).giveBack([{ item }])).received).toBe(PRICE);
});

it("finds that the right stays with the first buyer, before a resale and after", async () => {
  const { sale, item } = await sellNft(evm, "TrickyNft");
  await behave(sale, "OnlyForTheBuyer");
  expect(await inspect(item)).toEqual({ resale: "ends", pays: true });
  await sale.write("transferFrom", [evm.buyer, evm.other, 1n], { from: evm.buyer });
  expect(await inspect(item)).toEqual({ resale: "ends" });
  expect(await openShop(evm, { account: evm.other }).refusal(item)).toBe("not-eligible");
});

it("does not blame a resale for an empty escrow", async () => {
  const { sale, item } = await sellNft(evm, "TimedNft");
  await sale.write("withdraw");
  expect(await inspect(item)).toEqual({ resale: "unknown", pays: false });
});

it("needs no eth_simulateV1, and gives way to the setting", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const { client } = await startNode(evm, without("eth_simulateV1"));
  expect(await inspect(item, { client })).toEqual({ resale: "transfers", pays: true });
  const contracts = [{ contract: item.contract, resale: "ends" }];
  expect(await inspect(item, { contracts })).toEqual({ resale: "ends", pays: true });
});

it("tries a divisible item as its holder, or as someone who bought it lately", async () => {
  const token = await evm.deploy("TimedToken", [zeroAddress, PRICE, WINDOW]);
  await token.write("buy", [parseEther("1")], { from: evm.buyer, value: PRICE });
  const edition = await evm.deploy("FinalEdition", [PRICE, 100n]);
  await edition.write("buy", [1n, 1n], { from: evm.buyer, value: PRICE });
  expect(await inspect(edition.item(1))).toEqual({ resale: "transfers", pays: true });
  expect(await inspect(edition.item(1), { account: evm.buyer })).toEqual({ resale: "transfers", pays: true });
  expect(await inspect(token.item(), { account: evm.buyer })).toEqual({ resale: "ends", pays: true });
});
