import type { Address } from "viem";
import type { RefundAmount } from "../../../state/types.js";
import { type Currency, nativeCurrency } from "../read/currency.js";
import { NATIVE } from "../rpc/address.js";
import { type Candidate, quotedFor, roleViews } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import type { Measurement } from "./measure.js";
import type { Readings } from "./scenario.js";

/** What was paid, beside what was promised. */
export interface Amounts {
  /** The currency that moved or, where none was seen to, that is expected to. */
  currency: (Currency & { token: Address }) | null;
  payout: RefundAmount | null;
  quoted?: RefundAmount;
  paysOtherCurrency: boolean;
}

export async function amountsOf(
  run: DryRunContext,
  candidates: readonly Candidate[],
  measurement?: Measurement,
): Promise<Amounts> {
  const { quote, itemResults } = candidates[0]!;
  const { contract } = itemResults;
  const paid = measurement?.paid;
  const moved = paid?.token ?? measurement?.diverted;
  const token = moved ?? quote.currency;
  const currency = token && (await run.currency(token, contract));

  const value = quotedValue(candidates, measurement);
  const isSet = !!contract.settings.paymentToken;
  // A getter says nothing of refunds if the contract lacks that coin, and pays the very sum quoted in ether.
  const isUnrelated =
    !isSet &&
    paid?.token === NATIVE &&
    (value ?? paid.received) === paid.received &&
    measurement!.flows[0]!.escrowed < paid.received;
  const named = isUnrelated ? undefined : quote.currency;
  const isLookalike = !!currency && token !== NATIVE && !isSet && isSameSymbol(currency, nativeCurrency(run.chain));
  const promised = named ?? (isLookalike ? NATIVE : token);
  const quotedIn = promised === token ? currency : await run.currency(promised!, contract);

  return {
    currency: currency ? { ...currency, token } : null,
    payout: moved && currency ? { value: paid?.received ?? 0n, ...currency } : null,
    ...(!!value && quotedIn && { quoted: { value, ...quotedIn } }),
    paysOtherCurrency: !!paid && (promised !== token || isLookalike),
  };
}

function quotedValue(candidates: readonly Candidate[], measurement?: Measurement): bigint | undefined {
  const quoted = quotedFor(candidates);
  const { quantity, itemResults } = candidates[0]!;
  const { falling, quotePerToken } = itemResults.contract.dialect!;
  if (!measurement || quoted === undefined) return quoted;

  const total = (readings: Readings): bigint =>
    candidates.reduce((sum, candidate) => sum + (readings.get(roleViews(candidate, "quote")[0]!) ?? 0n), 0n);
  const before = total(measurement.start);
  // The quote has fallen too by the time of the dry run.
  if (falling && !quantity) return before;
  // A quote for all that was bought may cover tokens that were sold on. Its fall is the share of those returned.
  const fall = quantity && !quotePerToken ? before - total(measurement.end) : 0n;
  return fall > 0n && fall < quoted ? fall : quoted;
}

function isSameSymbol(one: Currency, other: Currency): boolean {
  return (
    new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true }).compare(one.symbol, other.symbol) === 0
  );
}
