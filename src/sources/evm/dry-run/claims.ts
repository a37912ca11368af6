import { RefundError } from "../../../state/error.js";
import type { RefundDeadline } from "../../../state/types.js";
import { isPaidLater } from "../read/item-results.js";
import { type Attempt, attemptOf, callsOf, stepOf, timeAfter } from "./attempt.js";
import { type Candidate, roleViews } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { dryRun, type Pass, type Refusal } from "./dry-run.js";
import type { Measurement } from "./measure.js";
import { movementsIn } from "./movements.js";
import { runInProbe } from "./probe.js";
import type { ScenarioCall } from "./scenario.js";
import { simulateCalls } from "./simulate.js";

/** A call that may collect the money, after this many seconds. */
interface ClaimOption {
  claim: string;
  wait: number;
  /** A log shows that it pays the account. */
  isLogged?: boolean;
}

// Where nothing says how long a claim must wait. Several, since a claim can lapse too.
const WAITS = [1, 3, 7, 14, 30, 90, 366].map((days) => days * 86_400);

/** A return that pays nothing itself, with the claim that pays for it. Nothing, if no claim is found or expected. */
export async function dryRunWithClaim(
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
  const approval = undo && { undo, approve: steps.find(({ action }) => action === "approve") };

  for (const { claim, wait } of options ?? (await findImmediateClaims(run, attempt, claims))) {
    const whole = attemptOf(candidates, { ...route, claim, wait }, approval);
    const outcome = whole && (await dryRun(run, whole));
    if (outcome && "reason" in outcome && outcome.reason === "takes-other") return outcome;
    if (!outcome || "reason" in outcome || !outcome.observation?.paid) continue;
    if (wait) outcome.call.claimableAt = known ? dateIn(run, known) : null;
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
    const step = stepOf("claim", claim, candidates);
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
  before: readonly ScenarioCall[],
  claims: readonly string[],
  waits: readonly number[],
): Promise<ClaimOption[] | undefined> {
  const { account } = candidates[0]!;
  const tries = [0, ...waits].flatMap((wait) =>
    claims.flatMap((claim) => {
      const step = stepOf("claim", claim, candidates);
      const at = timeAfter(run.nextTimestamp, wait);
      return step ? { claim, wait, call: { from: account, to: step.to, data: step.data, at } } : [];
    }),
  );
  const results = (await simulateCalls(run, [...before, ...tries.map(({ call }) => call)]))?.slice(before.length);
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
    const whole = { ...attempt, steps: steps.concat(stepOf("claim", claim, candidates) ?? []) };
    return { calls: callsOf(whole, run.nextTimestamp), views: [account] };
  });
  const traces = await runInProbe(run, scenarios, account);
  return claims.filter((_, place) => traces[place] && !traces[place].revert).map((claim) => ({ claim, wait: 0 }));
}

/** The wait starts only when the return is mined. */
function dateIn(run: DryRunContext, seconds: number): RefundDeadline {
  return { at: (run.nextTimestamp + seconds) * 1000, estimated: true };
}
