// A revert seldom says whether a claim is too early or no longer owed, so the chain is asked what became of it.

import {
  type Candidate,
  encodeStep,
  holdingViewOf,
  namesItem,
  payerOf,
  refusalOf,
  timeAfter,
} from "../dry-run/attempt.js";
import { balanceView, callOfView, runInProbe } from "../dry-run/probe.js";
import type { ClaimReview } from "../dry-run/resume.js";
import { dryRunLine, WAITS } from "../dry-run/route.js";
import { isOwnedByAccount } from "../read/item-results.js";
import { readBalance } from "../rpc/call.js";
import { NATIVE } from "../rpc/values.js";
import { type OpenClaim, tookTokens, wasCollected } from "./find-collection.js";
import type { Ticket } from "./ticket.js";

/** `already-used`: it was paid. `cancelled`: the request was undone. In doubt, the refusal stays as it is. */
export const reviewClaim: ClaimReview = async (run, candidates, paused, step, refusal) => {
  const ticket = paused as Ticket;
  const { facts, itemResults } = candidates[0]!;
  const { kind, dialect } = itemResults.contract;
  const isHeld = candidates.every((candidate) => holdsAsBefore(candidate, ticket));
  const isSaidGone = refusal.reason === "already-used";
  if (!ticket.mined || facts.claim || (isSaidGone && !isHeld)) return refusal;

  const signature = dialect?.claim.find((each) => encodeStep("claim", each, candidates)?.data === step.data);
  const claim = { run, candidates, ticket, step, isOwn: kind === "erc721" && namesItem(signature ?? "") };
  const mayBeOwed = refusal.reason === "not-open-yet" || refusal.reason === "seller-cannot-pay";
  if ((await paysIfFunded(claim)) ?? mayBeOwed) return refusal;
  if (await wasCollected(claim)) return { reason: "already-used" };
  return isHeld && (await wasUndone(claim, isSaidGone)) ? { reason: "cancelled" } : refusal;
};

function holdsAsBefore(candidate: Candidate, { stakes }: Ticket): boolean {
  const { itemResults, holding } = candidate;
  const balance = holding.divisible && holdingViewOf(candidate);
  if (!balance) return isOwnedByAccount(itemResults);
  const stake = stakes.find(({ data, quantity }) => quantity && data === callOfView(balance.view).data);
  return !!stake && (itemResults.answer(balance.viewCall) ?? 0n) >= BigInt(stake.before);
}

/** Whether it pays now or in days to come, given ether enough. `undefined`: the node cannot try that. */
async function paysIfFunded({ run, candidates, ticket, step }: OpenClaim): Promise<boolean | undefined> {
  const { account, currency } = ticket;
  const { contract } = candidates[0]!.itemResults;
  const balance = balanceView(currency?.token ?? NATIVE, account);
  const scenarios = [0, ...WAITS, contract.dialect?.claimDelay ?? 0].map((wait) => ({
    calls: [{ from: account, to: step.to, data: step.data, at: timeAfter(run.nextTimestamp, wait) }],
    views: [balance],
    funded: payerOf(contract),
  }));
  const traces = await runInProbe(run, scenarios, account);
  const pays = traces.some(
    (trace) => trace && !trace.revert && trace.readings[1]!.get(balance)! > trace.readings[0]!.get(balance)!,
  );
  return pays || (traces.includes(undefined) ? undefined : false);
}

/** The account holds what it returned, and no request for that stands. */
async function wasUndone({ run, candidates, ticket, isOwn }: OpenClaim, isSaidGone: boolean): Promise<boolean> {
  const { account, currency, payout, most } = ticket;
  const isHandedBack = tookTokens(ticket) || !!candidates[0]!.holding.divisible;
  if (isHandedBack && isOwn) {
    if (isSaidGone) return true;
    // No new request can be tried, so an empty escrow has to be ruled out by itself.
    if (candidates.every((candidate) => refusalOf(candidate) === "expired")) {
      const payer = payerOf(candidates[0]!.itemResults.contract);
      const coin = currency?.token ?? NATIVE;
      return coin === NATIVE || (await readBalance(run.chain.client, coin, payer, run.block)) >= BigInt(payout ?? 1);
    }
  }

  // A new request would be paid, so a request is all that the claim lacks.
  for (const candidate of candidates) {
    const outcome = await dryRunLine(run, candidate);
    const paid = "call" in outcome && outcome.observation?.paid;
    if (!paid || (!isOwn && paid.received > BigInt(most ?? payout ?? 0))) return false;
    if (isHandedBack) continue;
    // That shows nothing of a contract that takes the same request twice.
    const { to, data } = outcome.call.payload;
    const call = { from: account, to, data };
    const [twice] = await runInProbe(run, [{ calls: [call, call], views: [account] }], account);
    if (!twice?.revert || twice.readings.length < 2) return false;
  }
  return true;
}
