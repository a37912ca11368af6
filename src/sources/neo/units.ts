import { RefundError } from "../../state/error.js";
import type { RefundAmount } from "../../state/types.js";
import { ask } from "./ask.js";
import type { Chain } from "./chain.js";
import type { Hash } from "./identity.js";
import { GAS, NEO, view } from "./script.js";
import { asBytes, asInteger } from "./stack.js";

const NATIVE_SYMBOLS: Record<string, Hash> = { GAS, NEO };

/** Fills `chain.units`. NEP-17 lets neither symbol nor decimals change, so each token is asked once. */
export async function learnUnits(chain: Chain, tokens: (Hash | undefined)[]): Promise<void> {
  const unknown = [...new Set(tokens)].filter((token) => token && !chain.units.has(token)) as Hash[];
  if (!unknown.length) return;
  const { answers } = await ask(
    chain,
    unknown.map((contract) => ({ contract, calls: [view(contract, "symbol"), view(contract, "decimals")] })),
  );
  answers.forEach((answer, index) => {
    if (answer instanceof RefundError) {
      if (answer.code === "unreachable") throw answer;
      return;
    }
    const token = unknown[index]!;
    const symbol = asBytes(answer[0]) && atob(answer[0]!.value as string);
    const decimals = Number(asInteger(answer[1]));
    if (!symbol || !/^[!-~]{1,32}$/.test(symbol) || !(decimals >= 0 && decimals < 78)) return;
    // A look-alike would be shown as the real thing.
    if ((NATIVE_SYMBOLS[symbol.toUpperCase()] ?? token) !== token) return;
    chain.units.set(token, { decimals, symbol, currency: `neo:${chain.id}:${token}` });
  });
}

/** Nothing, for a token whose unit is unknown. */
export function amountOf(chain: Chain, token: Hash | undefined, value: bigint | undefined): RefundAmount | undefined {
  const unit = token && chain.units.get(token);
  return unit && value && value > 0n ? { value, ...unit } : undefined;
}
