import { payoutWarnings } from "../../../state/payout.js";
import type { RefundAmount, RefundCall, RefundWarning } from "../../../state/types.js";
import type { Amounts } from "./amounts.js";
import type { Attempt } from "./attempt.js";
import { type Candidate, holdingViewOf } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { holdingCheckOf } from "./measure.js";
import type { Observation } from "./observe.js";
import type { HoldingCheck, Payload } from "./payload.js";

export type EvmCall = RefundCall & { payload: Payload };

interface Findings {
  amounts: Amounts;
  observation?: Observation;
  fee?: RefundAmount;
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
