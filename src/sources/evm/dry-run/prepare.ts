import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundPrepareContext } from "../../../state/source.js";
import type { RefundLine, RefundPlan } from "../../../state/types.js";
import { mapAtMost } from "../../pool.js";
import { assertSomeReadable } from "../../refusals.js";
import type { ChainFinder } from "../chain.js";
import { orRefundError } from "../read/read.js";
import { accountKey } from "../rpc/address.js";
import { coversMany } from "./attempt.js";
import { planContract, type Refuse } from "./batches.js";
import { type Candidate, candidateOf, refusalOf } from "./candidate.js";
import { dryRunClaim } from "./claims.js";
import type { DryRunContext } from "./context.js";
import type { Pass, Refusal } from "./dry-run.js";
import type { Payload } from "./payload.js";
import { readPinned } from "./read-pinned.js";
import { dryRunRest } from "./resume.js";

const AT_ONCE = 3;

/** Finds out what returning these lines would pay, in as few signatures as their contracts allow. */
export async function prepare(
  chainOf: ChainFinder,
  lines: readonly RefundLine[],
  context: RefundPrepareContext,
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
  const byContract = new Map<Address, Candidate[]>();
  found.forEach((candidate, place) => {
    if (candidate instanceof RefundError)
      return refused.push({ line: lines[place]!, reason: "unreadable", cause: candidate });
    const { contract } = candidate.itemResults.contract.settings;
    byContract.set(contract, [...(byContract.get(contract) ?? []), candidate]);
  });

  const paused = context.after === undefined ? undefined : (JSON.parse(context.after) as Payload);
  const plans = await mapAtMost(AT_ONCE, [...byContract.values()], (group) =>
    planGroup(run, group, refuse, paused, context.revoke),
  );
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
  paused?: Payload,
  revoke?: boolean,
): Promise<Pass[]> {
  const passes: Pass[] = [];
  const take = (candidates: readonly Candidate[], outcome: Pass | Refusal | undefined): Pass[] => {
    if (outcome && "call" in outcome) passes.push(outcome);
    else if (outcome) for (const candidate of candidates) refuse(candidate, outcome);
    return passes;
  };
  if (paused && (revoke || paused.done?.includes("return")))
    return take(group, await dryRunRest(run, group, paused, revoke));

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
  return returnable.length ? [...passes, ...(await planContract(run, returnable, refuse, paused?.undo))] : passes;
}
