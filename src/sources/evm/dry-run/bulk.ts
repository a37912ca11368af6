import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundTrial } from "../../../state/source.js";
import type { RefundAmount, RefundQuote } from "../../../state/types.js";
import { groupBy } from "../../lists.js";
import { mapAtMost } from "../../pool.js";
import { isPaidLater } from "../read/item-results.js";
import { movementsIn } from "../rpc/logs.js";
import { NOBODY } from "../rpc/values.js";
import { approvalOf } from "./approval.js";
import {
  type Attempt,
  callsOf,
  type Candidate,
  createAttempt,
  encodeStep,
  knownRouteOf,
  namesItem,
  quotedFor,
  type Route,
} from "./attempt.js";
import type { DryRunContext } from "./context.js";
import { hasTimeLeft, type Pass, type Refusal, refusalByMeasurement } from "./dry-run.js";
import { type Measurement, planMeasurement } from "./measure.js";
import { revertOf } from "./observe.js";
import { amountsOf } from "./payload.js";
import { balanceView, runInProbe } from "./probe.js";
import { isSilent, revertKey } from "./reverts.js";
import { dryRunLine } from "./route.js";

/** One account's return of one item, and what is known of it so far. */
export interface BulkCheck {
  candidate: Candidate;
  /** What the probe saw. */
  probed?: Measurement;
  trial?: RefundTrial;
  /** Only a probe has seen it fail, and a probe may be all that the contract objects to. */
  isDoubtful?: boolean;
}

const AT_ONCE = 4;

/** Tries them all in one call, each from the same state. Only a pass gives a trial. */
export async function checkInBulk(run: DryRunContext, checks: readonly BulkCheck[]): Promise<void> {
  const planned = checks.flatMap((check) => {
    const attempt = usualAttemptOf(check.candidate);
    return attempt ? { check, attempt, plan: planMeasurement(run, attempt) } : [];
  });
  // Some contracts refuse a sender that did not start the transaction.
  const origin: Address = checks[0]?.candidate.itemResults.account ?? NOBODY;
  const traces = await runInProbe(
    run,
    planned.flatMap(({ plan }) => plan.scenarios),
    origin,
  );

  await Promise.all(
    planned.map(async ({ check, attempt, plan }) => {
      const probed = (check.probed = plan.read(traces.splice(0, plan.scenarios.length)));
      if (!probed?.paid || probed.revert || probed.isUntransferred) return;
      if (refusalByMeasurement(attempt, probed, false)) return;
      check.trial = passingTrial(attempt, probed, await amountsOf(run, attempt.candidates, probed));
    }),
  );
}

/** The thorough dry run, for what has not passed in bulk. Those that failed alike there share most of its cost. */
export async function checkThoroughly(run: DryRunContext, checks: readonly BulkCheck[]): Promise<void> {
  const groups = groupBy(checks, (check) => causeOf(run, check));
  await mapAtMost(AT_ONCE, groups, async ([sample, ...rest]) => {
    const learnt = (): string => JSON.stringify(knownRouteOf(sample!.candidate.itemResults.contract));
    const before = learnt();
    const outcome = await checkAlone(run, sample!);
    // On a node that can show nothing, a call for each card would buy little.
    if (!outcome || !rest.length || !(sample!.probed ?? outcome.observation)) return;

    if ("reason" in outcome) {
      const { trial, isDoubtful } = sample!;
      for (const check of await failingAlike(run, outcome, rest)) Object.assign(check, { trial, isDoubtful });
    } else if (learnt() !== before) await checkInBulk(run, rest);
    await mapAtMost(
      AT_ONCE,
      rest.filter(({ trial }) => !trial),
      (check) => checkAlone(run, check),
    );
  });
}

/** A dry run that cannot be made leaves its own check open, and no other. */
async function checkAlone(run: DryRunContext, check: BulkCheck): Promise<Pass | Refusal | undefined> {
  const outcome = await dryRunLine(run, check.candidate).catch(() => undefined);
  if (!outcome || outcome.observation?.isUntransferred) return outcome;
  if ("call" in outcome) {
    check.trial = passingTrial(outcome.attempt, outcome.observation, outcome.call);
  } else if (!(outcome.cause instanceof RefundError && outcome.cause.code === "unreachable")) {
    check.trial = { reason: outcome.reason, ...(!!outcome.cause && { cause: outcome.cause }) };
    check.isDoubtful = !!check.candidate.seller && !outcome.observation?.receipts;
  }
  return outcome;
}

/** Those that fail as the sample did. One simulation shows that for all, up to the first that does not. */
async function failingAlike(run: DryRunContext, sample: Refusal, checks: readonly BulkCheck[]): Promise<BulkCheck[]> {
  const { attempt, revert, paysNothing } = sample;
  if (!attempt || !(revert ?? (paysNothing && !isPaidLater(attempt.candidates[0]!.itemResults.contract)))) return [];
  const claims = revert ? [] : attempt.candidates[0]!.itemResults.contract.dialect!.claim;

  const tries = checks.map(({ candidate }) => {
    const own = usualAttemptOf(candidate, attempt.route);
    const collects = claims.flatMap((claim) => encodeStep("claim", claim, [candidate]) ?? []);
    const calls = own ? callsOf({ ...own, steps: [...own.steps, ...collects] }, run.nextTimestamp) : [];
    return { calls, needed: calls.length - collects.length };
  });
  const results = await run.simulate(tries.flatMap(({ calls }) => calls));

  const firstUnlike = checks.findIndex(({ candidate: { account, seller }, probed }, place) => {
    if (!results) return !probed || claims.length > 0 || !looksAlike(sample, probed);
    const { calls, needed } = tries[place]!;
    const own = results.splice(0, calls.length);
    const failed = own.slice(0, needed).findIndex(({ status }) => !Number(status));
    if (revert) return failed < (seller ? 1 : 0) || revertKey(revertOf(own[failed]!)) !== revertKey(revert);
    const movements = movementsIn(own.flatMap(({ logs = [] }) => logs));
    const pays = movements.some(
      ({ id, from, amount }) => id === undefined && amount && from !== account && from !== seller,
    );
    return !own.length || failed >= 0 || pays;
  });
  return firstUnlike < 0 ? [...checks] : checks.slice(0, firstUnlike);
}

/** With only the probe to go by. A revert with no reason may be its doing, unless the payer is short. */
function looksAlike({ revert, reason }: Refusal, probed: Measurement): boolean {
  if (!revert || !probed.revert) return !revert && !probed.revert;
  return revertKey(probed.revert) === revertKey(revert) && !(isSilent(revert) && reason === "unknown");
}

/** All that the reason for a failure is worked out from. */
function causeOf(run: DryRunContext, { candidate, probed }: BulkCheck): string {
  const { itemResults, seller, holding } = candidate;
  const isShort = probed && probed.flows[0]!.escrowed < (quotedFor([candidate]) ?? 1n);
  const facts = [!!seller, itemResults.isLocked(), hasTimeLeft(run, candidate), holding.purchase, isShort];
  return [itemResults.contract.settings.contract, probed?.revert && revertKey(probed.revert), ...facts].join();
}

function usualAttemptOf(candidate: Candidate, route?: Route): Attempt | undefined {
  const { contract } = candidate.itemResults;
  // Only the thorough dry run can find out how much there is to return.
  if (candidate.holding.divisible && !candidate.quantity) return undefined;
  const usual = route ?? knownRouteOf(contract) ?? { refund: contract.dialect!.refund[0]! };
  return usual.refund ? createAttempt([candidate], usual, approvalOf(candidate)) : undefined;
}

function passingTrial(
  { candidates, route }: Attempt,
  measurement: Measurement | undefined,
  { payout, quoted }: { payout: RefundAmount | null; quoted?: RefundAmount },
): RefundTrial {
  const { account, quantity, holding, itemResults } = candidates[0]!;
  const held = measurement?.start.get(balanceView(itemResults.contract.address, account)) ?? 1n;
  // One sum for all of an account's tickets is not this one's refund.
  if (!payout || (itemResults.contract.kind === "erc721" && !namesItem(route.refund) && held > 1n))
    return { payout: null };
  const unit = holding.divisible?.unit;
  const forQuantity = (amount: RefundAmount): RefundQuote =>
    quantity && unit ? { ...amount, quantity: { value: quantity, ...unit } } : amount;
  return { payout: forQuantity(payout), ...(quoted && { quoted: forQuantity(quoted) }) };
}
