import type { RefundAmount, RefundItem } from "refundkit";
import { type RefundSample, sampleStates } from "refundkit/testing";
import { artOf, type PrintName } from "./art.js";

export type SampleName = keyof typeof sampleStates;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The samples' frozen time, where every live story starts too. */
export const NOW = sampleStates.open.now;

export function ether(amount: number): RefundAmount {
  return { value: BigInt(Math.round(amount * 1e6)) * 10n ** 12n, decimals: 18, symbol: "ETH", currency: "demo:eth" };
}

export function print(name: PrintName, tokenId: number): RefundItem {
  const policyUrl = "https://shop.example/returns";
  return { chainId: 0, contract: "prints", tokenId, name: `${name} #${tokenId}`, image: artOf(name), policyUrl };
}

/** One of `sampleStates`, with a picture. */
export function sampleOf(name: SampleName, item = print("Dune", 42)): RefundSample {
  return { ...sampleStates[name], item };
}
