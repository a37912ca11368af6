import { RefundError } from "../../../state/error.js";
import type { RefundDeadline } from "../../../state/types.js";
import { isPaidLater } from "../read/item-results.js";
import { type Attempt, attemptOf, callsOf, stepOf } from "./attempt.js";
import { type Candidate, roleViews } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { dryRun, type Pass, type Refusal } from "./dry-run.js";
import type { Measurement } from "./measure.js";
import type { Step } from "./payload.js";
import { simulateCalls } from "./simulate.js";

/** A call that may collect the money, after this many seconds. */
interface ClaimOption {
  claim: string;
  wait: number;
}

// Where nothing says how long a claim must wait. Several, since a claim can lapse too.
const WAITS = [1, 3, 7, 14, 30, 90, 366].map((days) => days * 86_400);

/** A return that pays nothing itself, together with the claim that pays for it, if the contract has one. */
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
  const options = await findClaims(run, attempt, claims, known ? [known] : WAITS);
  const approval = undo && { undo, approve: steps.find(({ action }) => action === "approve") };

  for (const option of options ?? claims.map((claim) => ({ claim, wait: 0 }))) {
    const whole = attemptOf(candidates, { ...route, ...option }, approval);
    const outcome = whole && (await dryRun(run, whole));
    if (outcome && "reason" in outcome && outcome.reason === "takes-other") return outcome;
    if (!outcome || "reason" in outcome || !outcome.observation?.paid) continue;
    if (option.wait) outcome.call.claimableAt = known ? dateIn(run, known) : null;
    return outcome;
  }
  if (options || !isPaidLater(contract)) return undefined;
  const message = "The node cannot try a claim ahead of time. Use one that has eth_simulateV1.";
  return { reason: "unreadable", cause: new RefundError("unreachable", message) };
}

/** Collects a refund that was asked for earlier, by any of these calls. */
export async function dryRunClaim(
  run: DryRunContext,
  candidates: readonly Candidate[],
  claims: readonly string[],
): Promise<Pass | Refusal> {
  const refusals: Refusal[] = [];
  const attemptFor = (claim: string, steps: Step[]): Attempt => ({ candidates, route: { refund: "", claim }, steps });
  for (const claim of claims) {
    const step = stepOf("claim", claim, candidates);
    const outcome = step && (await dryRun(run, attemptFor(claim, [step])));
    if (outcome && "call" in outcome) return outcome;
    if (outcome) refusals.push(outcome);
  }

  const later = await findClaims(run, attemptFor("", []), claims, WAITS, true);
  if (later?.length) return { reason: "not-open-yet" };
  const refusal = refusals.find(({ mayBeAbsent }) => !mayBeAbsent) ?? refusals[0] ?? { reason: "unknown" };
  const isNothingOwed = refusal.paysNothing || ["not-eligible", "not-owner"].includes(refusal.reason);
  return isNothingOwed && later ? { reason: "already-used" } : refusal;
}

/** After the attempt's own steps, tries each claim at once and after each wait, all in one simulation. */
async function findClaims(
  run: DryRunContext,
  attempt: Attempt,
  claims: readonly string[],
  waits: readonly number[],
  mustLog = false,
): Promise<ClaimOption[] | undefined> {
  const { candidates } = attempt;
  const options = [0, ...waits].flatMap((wait) =>
    claims.flatMap((claim) => {
      const step = stepOf("claim", claim, candidates);
      const at = run.nextTimestamp + (wait && wait + 1);
      return step ? { claim, wait, call: { from: candidates[0]!.account, to: step.to, data: step.data, at } } : [];
    }),
  );
  const before = callsOf(attempt, run.nextTimestamp);
  const results = (await simulateCalls(run, [...before, ...options.map(({ call }) => call)]))?.slice(before.length);
  if (!results) return undefined;
  const passing = options.filter((_, place) => Number(results[place]!.status));
  const logging = options.filter((_, place) => results[place]!.logs?.length);
  // Even ether is logged in a simulation, but some early coins move without a log.
  return (logging.length || mustLog ? logging : passing.slice(0, 2)).map(({ claim, wait }) => ({ claim, wait }));
}

/** The wait starts only when the return is mined. */
function dateIn(run: DryRunContext, seconds: number): RefundDeadline {
  return { at: (run.nextTimestamp + seconds) * 1000, estimated: true };
}
