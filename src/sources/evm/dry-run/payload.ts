import type { Address, Hex } from "viem";
import { payoutWarnings } from "../../../state/plan.js";
import type { RefundAction, RefundAmount, RefundCall, RefundWarning } from "../../../state/types.js";
import { type Currency, nativeCurrency } from "../read/currency.js";
import { NATIVE } from "../rpc/values.js";
import { type Attempt, type Candidate, holdingViewOf, quotedFor, roleViews, type Step } from "./attempt.js";
import type { DryRunContext } from "./context.js";
import { type HoldingCheck, holdingCheckOf, type Measurement } from "./measure.js";
import type { Observation } from "./observe.js";
import type { Readings } from "./probe.js";

/** What the dry run hands on to `intend`, `send` and `check`. JSON-safe, so it can go into a ticket as it is. */
export interface Payload {
  chainId: number;
  account: Address;
  /** The `return`. Where that is done, the first of `steps`. */
  to: Address;
  data: Hex;
  /** Enough to ask `prepare` about the same lines again. Numbers are in decimal. */
  lines: { contract: Address; tokenId?: string; quantity?: string }[];
  /** What is expected to move; `token` is zero for the chain's own currency. `null`: not known. */
  currency: (Currency & { token: Address }) | null;
  /** What the dry run saw the account receive, in decimal. `"0"`: the money goes to another address. */
  payout: string | null;
  /** For a refund that falls with time: the most that it can pay, in decimal. */
  most?: string;
  /** What a `claim` pays beyond `payout`, in decimal: a credit from before this return. */
  credited?: string;
  /** A gas limit for the `return`, in decimal. Set where its cost changes with time, so that an estimate can fall short. */
  gas?: string;
  /** What the `return` changes. Empty where no view shows that it happened. */
  stakes: HoldingCheck[];
  /** Set where no token leaves the wallet. `stakes` are then views such as the item's expiry. */
  item?: RefundCall["item"];
  /** The transactions still to be made, where they are not just one `return`. The `claim` pays, if there is one. */
  steps?: Step[];
  /** The actions that are mined and have worked. `check` adds to it, and `prepare` carries it on. */
  done?: RefundAction[];
  /** Puts back the approval that the account had before this return. Only `prepare` uses it. */
  undo?: Step;
}

export type EvmCall = RefundCall & { payload: Payload };

interface Findings {
  amounts: Amounts;
  observation?: Observation;
  fee?: RefundAmount;
}

/** What was paid, beside what was promised. */
export interface Amounts {
  /** The currency that moved or, where none was seen to, that is expected to. */
  currency: (Currency & { token: Address }) | null;
  payout: RefundAmount | null;
  quoted?: RefundAmount;
  paysOtherCurrency: boolean;
}

export function stepsOf({ steps, to, data }: Payload): Step[] {
  return steps ?? [{ action: "return", to, data }];
}

/** An attempt that has passed, as the store and the wallet need it. */
export function callOf(run: DryRunContext, attempt: Attempt, { amounts, observation, fee }: Findings): EvmCall {
  const { candidates, steps, undo } = attempt;
  const { currency, payout, quoted } = amounts;
  const { account, itemResults } = candidates[0]!;
  const { kind, dialect } = itemResults.contract;

  const refund = steps.find(({ action }) => action === "return");
  const { to, data } = refund ?? steps[0]!;
  const hasSteps = steps.length > 1 || !refund;
  const item = kind === "sale" ? "none" : observation?.taken ? undefined : dialect?.item;
  const credited = observation?.paid?.credited;
  const payload: Payload = {
    chainId: run.chain.id,
    account,
    to,
    data,
    currency,
    lines: candidates.map(({ itemResults: { contract, id }, quantity }) => ({
      contract: contract.settings.contract,
      ...(id !== undefined && { tokenId: String(id) }),
      ...(!!quantity && { quantity: String(quantity) }),
    })),
    payout: payout && String(payout.value),
    stakes: refund ? (observation?.stakes ?? (item ? [] : candidates.flatMap(expectedStakeOf))) : [],
    ...(!!credited && { credited: String(credited) }),
    ...(item && { item }),
    ...(hasSteps && { steps: [...steps] }),
    ...(undo && { undo }),
  };
  return {
    lines: candidates.map(({ line, quantity }) => ({ item: line.item, ...(!!quantity && { quantity }) })),
    payout,
    ...(quoted && { quoted }),
    ...(fee && { fee }),
    ...(item && { item }),
    ...(hasSteps && { actions: steps.map(({ action }) => action) }),
    payload,
  };
}

export function warningsOf({ amounts, observation, fee }: Findings): RefundWarning[] {
  const isDiverted = observation?.diverted && !observation.paid;
  const warnings: RefundWarning[] = isDiverted ? ["pays-elsewhere"] : payoutWarnings({ ...amounts, fee });
  if (amounts.paysOtherCurrency) warnings.push("pays-other-currency");
  if (amounts.payout && !observation!.seesAllLosses) warnings.push("partly-measured");
  return warnings;
}

/** Where nothing could be measured, the return is taken to change the holding that was read. */
function expectedStakeOf(candidate: Candidate): HoldingCheck[] {
  const holding = holdingViewOf(candidate);
  const before = holding && candidate.itemResults.answer(holding.viewCall);
  return before === undefined ? [] : [holdingCheckOf(holding!.view, before, candidate.quantity)];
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
