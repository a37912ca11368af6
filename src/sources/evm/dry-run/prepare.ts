import { RefundError } from "../../../state/error.js";
import { totalByCurrency } from "../../../state/plan.js";
import type { RefundPrepareContext } from "../../../state/source.js";
import type { RefundLine, RefundPlan } from "../../../state/types.js";
import { firstPassing, groupBy } from "../../lists.js";
import { mapAtMost } from "../../pool.js";
import { assertSomeReadable, EscrowBudget } from "../../refusals.js";
import type { ChainFinder } from "../chain.js";
import { orRefundError } from "../read/read.js";
import { isDeclined, parseRpcError } from "../rpc/request.js";
import { accountKey } from "../rpc/values.js";
import { inheritedUndo } from "./approval.js";
import { type Candidate, candidateOf, coversMany, encodeStep, namesItem, refusalOf, type Step } from "./attempt.js";
import { type DryRunContext, readPinned } from "./context.js";
import type { Pass, Refusal } from "./dry-run.js";
import type { Payload } from "./payload.js";
import { type ClaimReview, dryRunRest } from "./resume.js";
import { dryRunClaim, dryRunLine, dryRunRoute } from "./route.js";

type Refuse = (candidate: Candidate, refusal: Refusal) => void;

/** What earlier returns bring to a plan. */
interface Earlier {
  paused?: Payload;
  revoke?: boolean;
  /** Each takes back the approval of a return that stopped. */
  undos: Step[];
  review?: ClaimReview;
}

const AT_ONCE = 3;
// EIP-7825. A dry run is exempt, so it can pass what no block would take.
const TRANSACTION_GAS_CAP = 2 ** 24;

/** Finds out what returning these lines would pay, in as few signatures as their contracts allow. */
export async function prepare(
  chainOf: ChainFinder,
  lines: readonly RefundLine[],
  context: RefundPrepareContext,
  review?: ClaimReview,
): Promise<RefundPlan> {
  if (!lines.length) return { calls: [], refused: [], warnings: [] };
  const chain = chainOf(lines[0]!.item.chainId);
  const account = accountKey(context.account);
  const items = lines.map(({ item }) => item);
  const { run, timeline, findings } = await readPinned(chain, items, { account, height: context.height, isPlan: true });
  const found = findings.map((finding, place) =>
    orRefundError(finding, (itemResults) => candidateOf(lines[place]!, { itemResults, timeline }, account)),
  );
  assertSomeReadable(found);

  const refused: RefundPlan["refused"] = [];
  const refuse: Refuse = ({ line }, { reason, cause }) => refused.push({ line, reason, ...(!!cause && { cause }) });
  const readable = found.filter((candidate, place): candidate is Candidate => {
    if (candidate instanceof RefundError) refused.push({ line: lines[place]!, reason: "unreadable", cause: candidate });
    return !(candidate instanceof RefundError);
  });
  const byContract = groupBy(readable, ({ itemResults }) => itemResults.contract.settings.contract);

  const paused = context.after === undefined ? undefined : (JSON.parse(context.after) as Payload);
  const undos = (context.approvals ?? []).flatMap((ticket) => (JSON.parse(ticket) as Payload).undo ?? []);
  const earlier = { paused, revoke: context.revoke, undos, review };
  const plans = await mapAtMost(AT_ONCE, byContract, (group) => planGroup(run, group, refuse, earlier));
  const passes = plans.flat();
  if (paused?.done) for (const { call } of passes) call.payload.done = paused.done;
  return {
    calls: passes.map(({ call }) => call),
    refused: refused.sort((a, b) => lines.indexOf(a.line) - lines.indexOf(b.line)),
    warnings: [...new Set(passes.flatMap(({ warnings }) => warnings))],
  };
}

/** One contract's lines: the rest of a paused return, claims that wait to be collected, and new returns. */
async function planGroup(
  run: DryRunContext,
  group: readonly Candidate[],
  refuse: Refuse,
  { paused, revoke, undos, review }: Earlier,
): Promise<Pass[]> {
  const passes: Pass[] = [];
  const take = (candidates: readonly Candidate[], outcome: Pass | Refusal | undefined): Pass[] => {
    if (outcome && "call" in outcome) passes.push(outcome);
    else if (outcome) for (const candidate of candidates) refuse(candidate, outcome);
    return passes;
  };
  if (paused && (revoke || paused.done?.includes("return")))
    return take(group, await dryRunRest(run, group, paused, revoke, review));

  const claims = group[0]!.itemResults.contract.dialect?.claim ?? [];
  const owed = paused ? [] : group.filter(({ facts }) => facts.claim);
  for (const together of claims.every(coversMany) ? [owed] : owed.map((candidate) => [candidate])) {
    if (together.length) take(together, await dryRunClaim(run, together, claims));
  }

  const returnable = group.filter((candidate) => {
    if (owed.includes(candidate)) return false;
    const reason = refusalOf(candidate);
    if (reason) refuse(candidate, { reason });
    return !reason;
  });
  if (!returnable.length) return passes;
  const undo = paused?.undo ?? (await inheritedUndo(run, returnable[0]!, undos));
  return [...passes, ...(await planContract(run, returnable, refuse, undo))];
}

/** The calls for one contract's lines, in as few signatures as it allows. */
async function planContract(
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
  const usual = batch ?? contract.dialect!.refund.find(coversMany) ?? "";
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
    const step = encodeStep("return", signature, lines.slice(0, count));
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
  const most = (await firstPassing(2, lines.length, async (count) => !(await fits(count)))) - 1;
  return [lines.slice(0, most), ...(await split(run, signature, lines.slice(most), eachPasses))];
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
