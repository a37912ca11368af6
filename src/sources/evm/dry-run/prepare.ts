import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import { totalByCurrency } from "../../../state/payout.js";
import type { RefundLine, RefundPlan } from "../../../state/types.js";
import { accountKey } from "../rpc/address.js";
import type { ChainFinder } from "../chain.js";
import { mapAtMost } from "../../pool.js";
import { orRefundError } from "../read/read.js";
import { takesMany } from "../read/refund-call.js";
import { type Candidate, candidateOf, refusalByFacts } from "./candidate.js";
import { readFresh } from "./read-fresh.js";
import { dryRunLine } from "./dry-run-line.js";
import { type Pass, type Refusal, dryRun } from "./dry-run.js";
import { DryRunContext } from "./context.js";

type Refuse = (line: RefundLine, refusal: Refusal) => void;

const AT_ONCE = 3;

/** Finds out what returning these lines would pay, in as few signatures as their contracts allow. */
export async function prepare(
  chainOf: ChainFinder,
  lines: readonly RefundLine[],
  context: { account: string },
): Promise<RefundPlan> {
  if (!lines.length) return { calls: [], refused: [], warnings: [] };
  const chain = chainOf(lines[0]!.item.chainId);
  const account = accountKey(context.account);
  const items = lines.map(({ item }) => item);
  const { timeline, findings } = await readFresh(chain, items, account);
  const candidates = findings.map((finding, place) =>
    orRefundError(finding, (itemResults) => candidateOf(lines[place]!, itemResults, timeline)),
  );

  // An unreadable contract does not hold up the other lines, but an outage says nothing of any.
  const errors = candidates.filter((candidate) => candidate instanceof RefundError);
  const fatal = errors.length === lines.length ? errors[0] : errors.find(({ code }) => code === "unreachable");
  if (fatal) throw fatal;

  const refused: RefundPlan["refused"] = [];
  const refuse: Refuse = (line, { reason, cause }) => refused.push({ line, reason, ...(!!cause && { cause }) });
  const byContract = new Map<Address, Candidate[]>();
  candidates.forEach((candidate, place) => {
    if (candidate instanceof RefundError) return refuse(lines[place]!, { reason: "unknown", cause: candidate });
    const reason = refusalByFacts(candidate);
    if (reason) return refuse(candidate.line, { reason });
    const { contract } = candidate.itemResults.contract.settings;
    byContract.set(contract, [...(byContract.get(contract) ?? []), candidate]);
  });

  const run = new DryRunContext(chain, account, timeline);
  const passes = (await mapAtMost(AT_ONCE, [...byContract.values()], (group) => planFor(run, group, refuse))).flat();
  return {
    calls: passes.map(({ call }) => call),
    refused: refused.sort((a, b) => lines.indexOf(a.line) - lines.indexOf(b.line)),
    warnings: [...new Set(passes.flatMap(({ warnings }) => warnings))],
  };
}

/** The calls for one contract's lines. */
async function planFor(run: DryRunContext, group: Candidate[], refuse: Refuse): Promise<Pass[]> {
  const { batch, refund } = group[0]!.itemResults.contract.dialect!;
  const isQuoted = group.every(({ quote }) => quote.value);
  const whole = isQuoted ? await dryRunBatch(run, batch ?? refund[0]!, group) : undefined;
  // Short of the whole quote a batch may hide a line that pays nothing, so each is then tried alone.
  if (whole?.flow && isEachGivenUp(whole, group.length) && !whole.warnings.includes("pays-less")) return [whole];

  const outcomes = await mapAtMost(AT_ONCE, group, (candidate) => dryRunLine(run, candidate));
  const spent = new Map<Address, bigint>();
  const singles = outcomes.filter((outcome, index): outcome is Pass => {
    const refusal = "reason" in outcome ? outcome : spendEscrow(outcome, spent);
    if (refusal) refuse(group[index]!.line, refusal);
    return !refusal;
  });

  const passed = singles.flatMap(({ candidates }) => candidates);
  const joined = await dryRunBatch(run, batch ?? singles[0]?.signature ?? "", passed);
  return joined && doesAsMuch(joined, singles) ? [joined] : singles;
}

async function dryRunBatch(run: DryRunContext, signature: string, group: Candidate[]): Promise<Pass | undefined> {
  const isOneCurrency = group.every(({ quote }) => quote.currency === group[0]!.quote.currency);
  if (group.length < 2 || !takesMany(signature) || !isOneCurrency) return undefined;
  const outcome = await dryRun(run, signature, group);
  return "call" in outcome ? outcome : undefined;
}

/** Each line passed against a full escrow, which may not cover them all. */
function spendEscrow({ flow }: Pass, spent: Map<Address, bigint>): Refusal | undefined {
  if (!flow) return undefined;
  const total = (spent.get(flow.token) ?? 0n) + flow.released;
  if (total > flow.escrowed) return { reason: "seller-cannot-pay" };
  spent.set(flow.token, total);
  return undefined;
}

function isEachGivenUp({ call }: Pass, count: number): boolean {
  return call.payload.stakes.length === count;
}

function doesAsMuch(joined: Pass, singles: Pass[]): boolean {
  const { payout, fee } = joined.call;
  if (singles.every(({ call }) => !call.payout)) {
    // Unmeasured, only its gas shows that an optional batch call is more than an empty fallback.
    return singles.every(
      ({ call, signature }) => signature === joined.signature || (!!fee && !!call.fee && fee.value > call.fee.value),
    );
  }
  const [total, ...others] = totalByCurrency(singles.map(({ call }) => call.payout));
  const stakes = singles.reduce((count, { call }) => count + call.payload.stakes.length, 0);
  const paysAsMuch = payout?.currency === total!.currency && payout.value >= total!.value;
  return paysAsMuch && !others.length && isEachGivenUp(joined, stakes) && singles.every(({ flow }) => flow);
}
