import { totalByCurrency } from "../../../state/payout.js";
import { mapAtMost } from "../../pool.js";
import { EscrowBudget } from "../../refusals.js";
import { isDeclined, parseRpcError } from "../rpc/request.js";
import { coversMany, namesItem, stepOf } from "./attempt.js";
import type { Candidate } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { callsToTry, dryRunLine, dryRunRoute } from "./dry-run-line.js";
import type { Pass, Refusal } from "./dry-run.js";
import type { Step } from "./payload.js";

export type Refuse = (candidate: Candidate, refusal: Refusal) => void;

const AT_ONCE = 3;
// EIP-7825. A dry run is exempt, so it can pass what no block would take.
const TRANSACTION_GAS_CAP = 2 ** 24;

/** The calls for one contract's lines, in as few signatures as it allows. */
export async function planContract(
  run: DryRunContext,
  group: readonly Candidate[],
  refuse: Refuse,
  undo?: Step,
): Promise<Pass[]> {
  const { contract } = group[0]!.itemResults;
  const { batch } = contract.dialect!;
  const budget = new EscrowBudget();
  const isAffordable = ({ observation }: Pass): boolean => {
    const paid = observation?.paid;
    return !paid || budget.spend(paid.token, paid.escrowed, paid.released - paid.credited);
  };
  const tryTogether = async (refund: string, piece: readonly Candidate[]): Promise<Pass | undefined> => {
    const outcome = piece.length > 1 ? await dryRunRoute(run, piece, { refund }, undo) : undefined;
    return outcome && "call" in outcome && hasOneClaim(outcome) ? outcome : undefined;
  };

  const passes: Pass[] = [];
  const rest: Candidate[] = [];
  const usual = batch ?? callsToTry(contract).find(coversMany) ?? "";
  // Short of the whole quote a batch may hide a line that pays nothing, so each is then tried alone.
  const isQuoted = group.every(({ quote }) => quote.value) || !namesItem(usual);
  for (const piece of isQuoted ? await split(run, usual, group, false) : group.map((candidate) => [candidate])) {
    const whole = await tryTogether(usual, piece);
    if (whole && (paysInFull(whole) || !namesItem(usual)) && isAffordable(whole)) passes.push(whole);
    else rest.push(...piece);
  }

  const outcomes = await mapAtMost(AT_ONCE, rest, (candidate) => dryRunLine(run, candidate, undo));
  const singles = outcomes.filter((outcome, index): outcome is Pass => {
    const refusal = "reason" in outcome ? outcome : !isAffordable(outcome) && { reason: "seller-cannot-pay" as const };
    if (refusal) refuse(rest[index]!, refusal);
    return !refusal;
  });

  const refund = batch ?? singles[0]?.attempt.route.refund ?? "";
  const passed = singles.flatMap(({ attempt }) => attempt.candidates);
  for (const piece of await split(run, refund, passed, true)) {
    const each = singles.splice(0, piece.length);
    const joined = await tryTogether(refund, piece);
    passes.push(...(joined && doesAsMuch(joined, each) ? [joined] : each));
  }
  return passes;
}

/**
 * The lines, in order, in as few pieces as one transaction can each take. Where each is known to pass alone, a batch
 * that reverts is too long too: a contract may limit its length, or run out of gas in an inner call.
 */
async function split(
  run: DryRunContext,
  signature: string,
  lines: readonly Candidate[],
  eachPasses: boolean,
): Promise<(readonly Candidate[])[]> {
  const alone = (): Candidate[][] => lines.map((candidate) => [candidate]);
  const isOneCurrency = lines.every(({ quote }) => quote.currency === lines[0]!.quote.currency);
  if (lines.length < 2 || !signature || !coversMany(signature) || !isOneCurrency) return alone();
  // Until it is approved, the second contract cannot be asked for an estimate.
  if (!namesItem(signature) || lines[0]!.itemResults.contract.settings.refundContract) return [lines];

  async function fits(count: number): Promise<boolean> {
    const step = stepOf("return", signature, lines.slice(0, count));
    if (!step) return false;
    try {
      return Number(await run.estimateGas({ ...step, from: lines[0]!.account })) <= TRANSACTION_GAS_CAP;
    } catch (error) {
      if (!isDeclined(error)) throw error;
      const { text } = parseRpcError(error);
      return !/gas (required|limit)|out ?of ?gas/i.test(text) && !(eachPasses && /revert/i.test(text));
    }
  }

  if (await fits(lines.length)) return [lines];
  if (!(await fits(2))) return alone();
  let [low, high] = [2, lines.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (await fits(middle)) low = middle;
    else high = middle - 1;
  }
  return [lines.slice(0, low), ...(await split(run, signature, lines.slice(low), eachPasses))];
}

/** A claim that names one item would collect for only the first of a batch. */
function hasOneClaim({ attempt: { route } }: Pass): boolean {
  return !route.claim || coversMany(route.claim);
}

function doesAsMuch(joined: Pass, singles: readonly Pass[]): boolean {
  const { payout, fee } = joined.call;
  if (singles.every(({ call }) => !call.payout)) {
    // Unmeasured, only its gas shows that an optional batch call is more than an empty fallback.
    return singles.every(
      ({ call, attempt }) =>
        attempt.route.refund === joined.attempt.route.refund || (!!fee && !!call.fee && fee.value > call.fee.value),
    );
  }
  const [total, ...others] = totalByCurrency(singles.map(({ call }) => call.payout));
  const paysAsMuch = payout?.currency === total!.currency && payout.value >= total!.value;
  return paysAsMuch && !others.length && singles.every(({ observation }) => observation?.paid);
}

function paysInFull({ observation, warnings }: Pass): boolean {
  return !!observation?.paid && !warnings.includes("pays-less");
}
