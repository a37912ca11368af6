import type { RefundAmount } from "../../state/types.js";
import { DAY } from "../../state/window.js";
import type { DemoItem, DemoSource } from "./types.js";

export function demoEther(thousandths: number): RefundAmount {
  return { value: BigInt(thousandths * 1_000) * 10n ** 12n, decimals: 18, symbol: "ETH", currency: "demo:eth" };
}

export function demoCredits(count: number): RefundAmount {
  return { value: BigInt(count) * 10n ** 6n, decimals: 6, symbol: "CRED", currency: "demo:credits" };
}

export function readyMadeStock(now: number): DemoSource["items"] {
  const print = (tokenId: number, name: string, more: Partial<DemoItem>): DemoItem => ({
    chainId: 0,
    contract: "prints",
    tokenId,
    name: `${name} #${tokenId}`,
    holder: "alice",
    price: demoEther(80),
    ...more,
  });
  return {
    refundable: print(1, "Dune", { deadline: now + 14 * DAY }),
    lastDay: print(2, "Tide", { deadline: now + DAY / 4 }),
    expired: print(3, "Ember", { deadline: now - 3 * DAY }),
    finalSale: print(4, "Slate", {}),
    listed: print(5, "Moss", { deadline: now + 7 * DAY, holder: "bob" }),
    divisible: {
      chainId: 0,
      contract: "credits",
      name: "Studio credits",
      holder: "alice",
      deadline: now + 7 * DAY,
      quantity: demoCredits(100),
      price: demoEther(500),
    },
  };
}

export function readyMadeShapes(now: number): DemoSource["shapes"] {
  const shape = (contract: string, name: string, more: Partial<DemoItem>): DemoItem => ({
    chainId: 0,
    contract,
    tokenId: 1,
    name,
    holder: "alice",
    price: demoEther(80),
    deadline: now + 14 * DAY,
    ...more,
  });
  return {
    membership: shape("memberships", "Studio membership", {
      fallsFrom: now - 16 * DAY,
      penalty: 10,
      afterReturn: "voided",
    }),
    ticket: shape("tickets", "Opening night ticket", {}),
    keptTicket: shape("festival", "Festival ticket", { afterReturn: "kept" }),
    crowdfund: shape("crowdfund", "Darkroom crowdfund", { tokenId: undefined, afterReturn: "none" }),
    approveFirst: shape("posters", "Harbour poster", { approval: "item" }),
    approveAll: shape("editions", "Postcard edition", {
      approval: "collection",
      quantity: { value: 4n, decimals: 0, symbol: "", currency: "demo:editions" },
    }),
    credit: shape("zines", "Salt zine", { claimAfter: 0 }),
    paidLater: shape("workshops", "Printing workshop", { claimAfter: 7 * DAY }),
    sponsored: shape("stickers", "Fern sticker", { sponsored: true }),
  };
}
