import type { Address } from "viem";
import type { RefundAmount } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { DECIMALS, SYMBOL } from "../dialects/token-views.js";
import type { ViewTarget } from "../lens/call-views.js";
import type { ContractResults, TokenDetails } from "../lens/codec.js";
import { NATIVE } from "../rpc/values.js";

export type Currency = Omit<RefundAmount, "value">;

const MOST_DECIMALS = 77n;

export function nativeCurrency({ id, client }: Chain): Currency {
  const { decimals, symbol } = client.chain!.nativeCurrency;
  return { decimals, symbol, currency: `eip155:${id}/native` };
}

/** Nothing, if the token does not give its decimals: any figure would be a guess. */
export function currencyOf(chain: Chain, address: Address, details: TokenDetails = {}): Currency | undefined {
  if (address === NATIVE) return nativeCurrency(chain);
  const { decimals, symbol } = details;
  if (typeof decimals !== "bigint" || decimals > MOST_DECIMALS) return undefined;
  return { decimals: Number(decimals), symbol: textOf(symbol), currency: `eip155:${chain.id}/erc20:${address}` };
}

export function currencyTarget({ table }: Chain, address: Address): ViewTarget {
  return { address, mask: table.maskOf([DECIMALS, SYMBOL]), id: 0n };
}

export function currencyOn(chain: Chain, token: Address, { rows: [shared] }: ContractResults): Currency | undefined {
  return currencyOf(chain, token, { decimals: shared?.get(DECIMALS), symbol: shared?.get(SYMBOL) });
}

/** A left-aligned word as text, without its padding or any other invisible character. */
export function textOf(word: bigint | null | undefined): string {
  if (!word) return "";
  const bytes = Uint8Array.from({ length: 32 }, (_, index) => Number((word >> BigInt(248 - 8 * index)) & 255n));
  return new TextDecoder()
    .decode(bytes)
    .replace(/[\p{C}\uFFFD]/gu, "")
    .trim();
}
