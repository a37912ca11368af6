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
