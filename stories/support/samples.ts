import type { RefundAmount, RefundItem } from "refundkit";
import { type RefundSample, sampleStates } from "refundkit/testing";
import { artOf, type PrintName } from "./art.js";

export type SampleName = keyof typeof sampleStates;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The samples' frozen time, where every live story starts too. */
export const NOW = sampleStates.open.now;

const PRICES = { min: 0.001, max: 1_000_000 };
export const PRICE_CONTROL = { control: { type: "number", ...PRICES, step: 0.01 }, description: "In ETH." } as const;

/** A control's limits hold only for its arrows, so what was typed is brought within them. */
export function ether(amount: number): RefundAmount {
  const within = Math.min(Math.max(amount || 0, PRICES.min), PRICES.max);
  return { value: BigInt(Math.round(within * 1e6)) * 10n ** 12n, decimals: 18, symbol: "ETH", currency: "demo:eth" };
}

export function print(name: PrintName, tokenId: number): RefundItem {
  const policyUrl = "https://shop.example/returns";
  return { chainId: 0, contract: "prints", tokenId, name: `${name} #${tokenId}`, image: artOf(name), policyUrl };
}

/** One of `sampleStates`, with a picture. */
export function sampleOf(name: SampleName, item = print("Dune", 42)): RefundSample {
  return { ...sampleStates[name], item };
}
