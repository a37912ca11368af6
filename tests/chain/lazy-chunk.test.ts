import { expect, it, vi } from "vitest";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";

const evm = chainForFile();
const CHUNK = "../../src/sources/evm/returns.ts";

it("reads without the chunk for returns, and imports it again after a failure", async () => {
  vi.doMock(CHUNK, () => Promise.reject(new TypeError("Failed to fetch dynamically imported module")));
  const { item } = await sellNft(evm, "TimedNft");
  const shop = openShop(evm);
  expect(await shop.state(item)).toMatchObject({ status: "open" });
  await expect(shop.plan(item)).rejects.toMatchObject({ code: "unreachable" });

  vi.doUnmock(CHUNK);
  expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
});
