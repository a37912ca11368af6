import { RefundError } from "../../../state/error.js";
import type { RefundDeadline } from "../../../state/types.js";
import { isPaidLater } from "../read/item-results.js";
import { targetOf } from "../read/refund-call.js";
import { balanceOfCall, type TimedCall } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { approvalOf, findApproval } from "./approval.js";
import {
  type Approval,
  type Attempt,
  callsOf,
  type Candidate,
  createAttempt,
  encodeStep,
  knownRouteOf,
  rememberRoute,
  roleViews,
  type Route,
  type Step,
  timeAfter,
} from "./attempt.js";
import type { DryRunContext } from "./context.js";
import { dryRun, type Pass, type Refusal } from "./dry-run.js";
import type { Measurement } from "./measure.js";
import { largestAccepted, runInProbe } from "./probe.js";

/** A call that may collect the money, after this many seconds. */
interface ClaimOption {
  claim: string;
  wait: number;
  /** A log shows that it pays the account. */
  isLogged?: boolean;
}

// No function is known to have this selector.
const NO_SUCH_CALL = "0x9d3c71e5";

// Where nothing says how long a claim must wait. Several, since a claim can lapse too.
export const WAITS = [1, 3, 7, 14, 30, 90, 366].map((days) => days * 86_400);

/**
 * Dry-runs one line by itself, finding the calls that the contract has and, if need be, how much it will take.
 * `undo` is set where this return, or one that stopped, has given an approval.
 */
export async function dryRunLine(run: DryRunContext, candidate: Candidate, undo?: Step): Promise<Pass | Refusal> {
  const { contract } = candidate.itemResults;
  const refusals: Refusal[] = [];
  for (const refund of contract.dialect!.refund) {
    const outcome = await dryRunMost(run, refund, candidate, undo);
    if ("call" in outcome) {
      rememberRoute(contract, { ...outcome.attempt.route, token: outcome.observation?.paid?.token }, run.height);
    }
    if ("call" in outcome || !outcome.mayBeAbsent) return outcome;
    refusals.push(outcome);
  }

  const to = targetOf(contract);
  const isIgnored = refusals.some(({ paysNothing }) => paysNothing);
  if (!isIgnored || !(await run.call({ from: candidate.account, to, data: NO_SUCH_CALL })).ok) return refusals[0]!;
  const message = `${to} accepts any call, and no known refund call does anything. Give it a \`dialect\` with its own.`;
  return (
    refusals.find(({ revert }) => revert) ?? { reason: "unreadable", cause: new RefundError("needs-setting", message) }
  );
}

/** One refund call for these lines, with the approval before it and the claim after it that it turns out to need. */
export async function dryRunRoute(
  run: DryRunContext,
  candidates: readonly Candidate[],
  route: Route,
  undo?: Step,
): Promise<Pass | Refusal> {
  const refund = encodeStep("return", route.refund, candidates);
  if (!refund) return { reason: "unknown", mayBeAbsent: true };
  const approval = await findApproval(run, candidates[0]!, { ...refund, from: candidates[0]!.account }, undo);
  const asBefore = await dryRunKnownClaim(run, candidates, route, approval);
  if (asBefore) return asBefore;

  const attempt = createAttempt(candidates, route, approval)!;
  const outcome = await dryRun(run, attempt);
  // Money that goes to another address may be held there for the buyer.
  const isUnpaid = "call" in outcome ? !outcome.observation?.paid : outcome.paysNothing;
  const claimed = isUnpaid ? await dryRunWithClaim(run, attempt, outcome.observation) : undefined;
  // The first refusal says more: whether the call did anything at all.
  const addsNothing = claimed && "reason" in claimed && "reason" in outcome && claimed.reason === outcome.reason;
  return addsNothing ? outcome : (claimed ?? outcome);
}

/** Saves the search for a claim that another line has found: in a plan, only at this very block. */
async function dryRunKnownClaim(
  run: DryRunContext,
  candidates: readonly Candidate[],
  { refund }: Route,
  approval?: Approval,
): Promise<Pass | undefined> {
  const { contract } = candidates[0]!.itemResults;
  const known = knownRouteOf(contract, run.isPlan ? run.height : undefined);
  // A `claimAt` view dates each line by itself. In a check, the probe has tried a claim that need not wait.
  if (known?.refund !== refund || !(run.isPlan ? known.claim && !contract.views.claimAt : known.wait)) return undefined;
  const attempt = createAttempt(candidates, known, approval);
  const outcome = attempt && (await dryRun(run, attempt));
  if (!outcome || "reason" in outcome || !outcome.observation?.paid || outcome.observation.paysAtOnce) return undefined;
  if (known.wait) outcome.call.claimableAt = dateIn(run, contract.dialect!.claimDelay);
  return outcome;
}

/** "All" can be less than the balance, since part of it may be a gift, and no standard view says how much. */
async function dryRunMost(
  run: DryRunContext,
  refund: string,
  candidate: Candidate,
  undo?: Step,
): Promise<Pass | Refusal> {
  const { line, holding, whole, itemResults } = candidate;
  const tryWith = (changes?: Partial<Candidate>): Promise<Pass | Refusal> =>
    dryRunRoute(run, [{ ...candidate, ...changes }], { refund }, undo);
  if (!holding.divisible || line.quantity !== undefined) return tryWith();

  const outcome = whole === undefined ? undefined : await tryWith();
  const isQuoteForAll = whole !== undefined && !itemResults.contract.dialect!.quotePerToken;
  const reason = outcome && "reason" in outcome ? outcome.reason : undefined;
  // Asking for more than was bought can also fail as an empty escrow does.
  const isBlamedOnSeller = reason === "seller-cannot-pay" && isQuoteForAll && !!candidate.quote.value;
  const mayBeTooMuch = reason === "too-many" || reason === "unknown" || isBlamedOnSeller;
  const endsInQuantity = /uint256\)$/.test(refund) && (itemResults.id === undefined || refund.includes(","));
  if (outcome && !(mayBeTooMuch && endsInQuantity)) return outcome;

  const { address, settings } = itemResults.contract;
  const high = whole ?? (await run.read({ to: settings.paymentToken!, data: balanceOfCall(address) }));
  const all = { ...candidate, quantity: high };
  const attempt = createAttempt([all], { refund }, approvalOf(all))!;
  const steps = attempt.steps.filter(({ action }) => action !== "revoke");
  const most = await largestAccepted(run, callsOf({ ...attempt, steps }, run.nextTimestamp), high);
  if (outcome && !most) return outcome;
  if (most === undefined) {
    throw new RefundError(
      "invalid-quantity",
      `${address} does not say what it holds for the account. Pass a quantity.`,
    );
  }
  // One unit is enough to hear why nothing can be returned.
  const quantity = most || 1n;
  const found = await tryWith({ quantity, whole: isQuoteForAll ? quantity : whole });
  const received = ("call" in found && found.observation?.paid?.received) || 0n;
  if (isBlamedOnSeller && received < candidate.quote.value!) return outcome!;
  return "reason" in found && found.reason === "too-many" ? { ...found, reason: "not-eligible" } : found;
}

/** A return that pays nothing itself, with the claim that pays for it. Nothing, if no claim is found or expected. */
async function dryRunWithClaim(
  run: DryRunContext,
  attempt: Attempt,
  returned: Measurement | undefined,
): Promise<Pass | Refusal | undefined> {
  const { candidates, route, steps, undo } = attempt;
  const { contract } = candidates[0]!.itemResults;
  const { dialect } = contract;
  const claims = dialect!.claim.filter((claim) => claim !== route.refund);
  if (!claims.length) return undefined;

  const dueAt = Number(roleViews(candidates[0]!, "claimAt").map((view) => returned?.end.get(view))[0] ?? 0);
  const known = dueAt > run.nextTimestamp ? dueAt - run.nextTimestamp : dialect!.claimDelay;
  const options = await findClaims(
    run,
    candidates,
    callsOf(attempt, run.nextTimestamp),
    claims,
    known ? [known] : WAITS,
  );
  const approval = undo && {
    undo,
    approve: steps.find(({ action }) => action === "approve"),
    hasSurplus: steps.includes(undo),
  };

  for (const { claim, wait } of options ?? (await findImmediateClaims(run, attempt, claims))) {
    const whole = createAttempt(candidates, { ...route, claim, wait }, approval);
    const outcome = whole && (await dryRun(run, whole));
    if (outcome && "reason" in outcome && outcome.reason === "takes-other") return outcome;
    if (!outcome || "reason" in outcome || !outcome.observation?.paid) continue;
    if (wait) outcome.call.claimableAt = dateIn(run, known);
    return outcome;
  }
  if (!isPaidLater(contract)) return undefined;
  if (options) return { reason: "seller-cannot-pay" };
  const message = "The node cannot try a claim ahead of time. Use one that has eth_simulateV1.";
  return { reason: "unreadable", cause: new RefundError("unreachable", message) };
}

/** Collects a refund that was asked for earlier, by any of these calls. */
export async function dryRunClaim(
  run: DryRunContext,
  candidates: readonly Candidate[],
  claims: readonly string[],
): Promise<Pass | Refusal> {
  if (candidates[0]!.facts.claim?.ready === false) return { reason: "not-open-yet" };
  const refusals: Refusal[] = [];
  for (const claim of claims) {
    const step = encodeStep("claim", claim, candidates);
    if (!step) continue;
    const outcome = await dryRun(run, { candidates, route: { refund: "", claim }, steps: [step] });
    if ("reason" in outcome) refusals.push(outcome);
    // A guessed call that pays another address is the seller's own withdrawal.
    else if (!outcome.warnings.includes("pays-elsewhere")) return outcome;
  }

  const later = await findClaims(run, candidates, [], claims, WAITS);
  if (later?.some(({ isLogged }) => isLogged)) return { reason: "not-open-yet" };
  const refusal = refusals.find(({ mayBeAbsent }) => !mayBeAbsent) ?? refusals[0] ?? { reason: "unknown" };
  const isNothingOwed = refusal.paysNothing || ["not-eligible", "not-owner"].includes(refusal.reason);
  return isNothingOwed && (later || !isPaidLater(candidates[0]!.itemResults.contract))
    ? { reason: "already-used" }
    : refusal;
}

/** After the calls `before`, tries each claim at once and after each wait. `undefined`: the node cannot. */
async function findClaims(
  run: DryRunContext,
  candidates: readonly Candidate[],
  before: readonly TimedCall[],
  claims: readonly string[],
  waits: readonly number[],
): Promise<ClaimOption[] | undefined> {
  const { account } = candidates[0]!;
  const tries = [0, ...waits].flatMap((wait) =>
    claims.flatMap((claim) => {
      const step = encodeStep("claim", claim, candidates);
      const at = timeAfter(run.nextTimestamp, wait);
      return step ? { claim, wait, call: { from: account, to: step.to, data: step.data, at } } : [];
    }),
  );
  const results = (await run.simulate([...before, ...tries.map(({ call }) => call)]))?.slice(before.length);
  if (!results) return undefined;
  const passing = tries.flatMap(({ claim, wait }, place) => {
    const { status, logs = [] } = results[place]!;
    const payments = movementsIn(logs).filter(({ id, amount }) => id === undefined && amount);
    const isLogged = payments.some(({ to }) => to === account);
    return Number(status) ? { claim, wait, isLogged, paysOthers: payments.length > 0 && !isLogged } : [];
  });

  // A withdrawal that anyone may make for the seller has emptied the escrow under the tries after it.
  const others = claims.filter((claim) => !passing.some((option) => option.claim === claim && option.paysOthers));
  if (others.length < claims.length) return others.length ? findClaims(run, candidates, before, others, waits) : [];
  // Even ether is logged in a simulation, but some early coins move without a log.
  const logged = passing.filter(({ isLogged }) => isLogged);
  return logged.length ? logged : others.flatMap((claim) => passing.find((option) => option.claim === claim) ?? []);
}

/** With only the probe: the claims that pass straight after the attempt's own steps. */
async function findImmediateClaims(
  run: DryRunContext,
  attempt: Attempt,
  claims: readonly string[],
): Promise<ClaimOption[]> {
  const { candidates, steps } = attempt;
  const { account } = candidates[0]!;
  const scenarios = claims.map((claim) => {
    const whole = { ...attempt, steps: steps.concat(encodeStep("claim", claim, candidates) ?? []) };
    return { calls: callsOf(whole, run.nextTimestamp), views: [account] };
  });
  const traces = await runInProbe(run, scenarios, account);
  return claims.filter((_, place) => traces[place] && !traces[place].revert).map((claim) => ({ claim, wait: 0 }));
}

/** The wait starts only when the return is mined. */
function dateIn(run: DryRunContext, seconds: number | undefined): RefundDeadline | null {
  return seconds ? { at: (run.nextTimestamp + seconds) * 1000, estimated: true } : null;
}
