import { quoted, RefundError, toRefundError } from "../../state/error.js";
import { isValidQuantity, mergeLines } from "../../state/plan.js";
import { awaitsClaim, hasApproval, isStopped, linesOf, pauseOf, type ReturnRecord } from "../../state/return-record.js";
import type { ReturnEvent } from "../../state/return-reducer.js";
import type { RefundLine, RefundPlan } from "../../state/types.js";
import { windowAt } from "../../state/window.js";
import type { Cache } from "../cache.js";
import { dryRunsOf } from "../dry-runs.js";
import type { Entry } from "../entry.js";
import type { ReturnRecords } from "./records.js";

/** The cache, once the return service has given it its records. */
export type ReturnCache = Cache & { records: ReturnRecords };

type Ending = Extract<ReturnEvent, { type: "nothing-left" }>;

const MOST_LINES = 200;

/** Dry-runs the lines as the present account, chain by chain. */
export async function preview(cache: Cache, lines: readonly RefundLine[]): Promise<RefundPlan> {
  const { source, account } = cache.session;
  checkLines(lines);
  const merged = mergeLines(lines, (item) => cache.keyOf(item));
  if (!account) {
    throw new RefundError("no-account", "A return needs an account. Pass a connected `wallet` or `account`.");
  }

  const closed = await closedLines(cache, merged);
  const open = merged.filter((line) => !closed.includes(line));
  const prepare = async (chainId: number): Promise<RefundPlan> => {
    const onChain = open.filter(({ item }) => item.chainId === chainId);
    const approvals = stoppedBeside(cache, account, onChain)
      .filter(hasApproval)
      .map((record) => pauseOf(record)!.ticket!);
    const { height } = cache.chain(chainId);
    return source.prepare(onChain, { account, height, ...(approvals.length > 0 && { approvals }) });
  };
  const chainIds = [...new Set(open.map(({ item }) => item.chainId))];
  // A return's record keeps the window and the quote as they stood, so what was never read is read alongside.
  const unread = open.map(({ item }) => cache.entryOf(item)).filter(({ facts }) => !facts);
  const [plans] = await Promise.all([Promise.all(chainIds.map(prepare)), cache.load(unread)]).catch((cause) =>
    Promise.reject(toRefundError(cause)),
  );

  const plan: RefundPlan = {
    calls: plans.flatMap(({ calls }) => calls),
    refused: [
      ...plans.flatMap(({ refused }) => refused),
      ...closed.map((line) => ({ line, reason: "expired" as const })),
    ],
    warnings: [...new Set(plans.flatMap(({ warnings }) => warnings))],
    lines: [...lines],
    account,
  };
  const [only] = open;
  if (only && merged.length === 1 && only.quantity === undefined && account === cache.session.account) {
    const entry = cache.entryOf(only.item);
    if (entry.account === account && entry.facts?.isHolder) dryRunsOf(cache).keepPlan(entry, plan);
  }
  return plan;
}

/** The account's stopped returns in the contracts of these lines, oldest first. They may share an approval or a claim. */
export function stoppedBeside(cache: Cache, account: string, lines: readonly RefundLine[]): ReturnRecord[] {
  const contractOf = ({ item }: RefundLine): string => `${item.chainId} ${item.contract}`.toLowerCase();
  const contracts = new Set(lines.map(contractOf));
  return (cache.records?.all() ?? [])
    .filter((record) => record.account === account && isStopped(record) && contracts.has(contractOf(record.lines[0]!)))
    .sort((a, b) => a.startedAt - b.startedAt);
}

/** Dry-runs what is left of a return, or only its `revoke`. The item's window no longer bears on either. */
export function previewRest(cache: Cache, record: ReturnRecord, revoke?: boolean): Promise<RefundPlan> {
  const { account } = record;
  const pause = pauseOf(record);
  const lines = linesOf(record).map(({ item, quantity }) => ({ item: cache.entryOf(item).item, quantity }));
  const seen = cache.chain(lines[0]!.item.chainId).height;
  const height = pause ? Math.max(seen ?? 0, pause.height!) : seen;
  return cache.session.source.prepare(lines, { account, height, after: pause?.ticket, revoke });
}

/** Ends a return whose claim was collected or denied, or whose approval was taken back elsewhere. */
export async function endingBy(cache: Cache, record: ReturnRecord, rest: RefundPlan): Promise<Ending | undefined> {
  const pause = pauseOf(record);
  const [refusal] = rest.refused;
  if (!pause || rest.calls.length) return undefined;
  const isUndone = refusal?.reason === "cancelled";
  const isClaimGone =
    pause.returned && pause.next.includes("claim") && (isUndone || refusal?.reason === "already-used");
  if (refusal ? !isClaimGone : pause.next[0] === "claim") return undefined;
  // It looks just the same while a reorg has undone the step before.
  const progress = await cache.session.source.check(pause.ticket!, {});
  if (progress.step === "paused" && Number(progress.height) === pause.height) return { type: "nothing-left", isUndone };
  throw new RefundError("unreachable", "The block of this return's last step was replaced. Try again shortly.");
}

/** Finds out whether a stopped return's claim has come due, or has been dealt with elsewhere, as may its approval. */
export async function reviewStopped(cache: ReturnCache, id: string): Promise<void> {
  const { records, session } = cache;
  const record = records.get(id);
  if (!record || !isStopped(record) || record.account !== session.account) return;
  const event = await (awaitsClaim(record) ? readClaim(cache, record) : readApproval(cache, record)).catch(
    () => undefined,
  );
  if (event && session.running && records.sync(id) === record) records.dispatch(id, event);
}

async function readClaim(cache: Cache, record: ReturnRecord): Promise<ReturnEvent | undefined> {
  const entry = cache.entryOf(linesOf(record)[0]!.item);
  await cache.load([entry]);
  if (entry.error || entry.account !== record.account || entry.height < pauseOf(record)!.height!) return undefined;
  const claim = entry.facts?.claim;
  if (claim) return { type: "claim-read", ready: claim.ready, at: claim.at };
  const isEarly = cache.chain(entry.item.chainId).clock.latest() < (record.claim?.at?.at ?? 0);
  // The seller can deny a request before it is due, and the buyer then has the item.
  if (isEarly && !entry.facts?.isHolder) return undefined;
  const plan = await previewRest(cache, record);
  if (plan.calls.length) return isEarly ? undefined : { type: "claim-read", ready: true };
  return endingBy(cache, record, plan);
}

async function readApproval(cache: Cache, record: ReturnRecord): Promise<ReturnEvent | undefined> {
  return endingBy(cache, record, await previewRest(cache, record, true));
}

/** Reads a return's items again, and with `mayRetry` dry-runs them, so that what is shown beside its ending is true. */
export async function readAgain(cache: Cache, record: ReturnRecord, mayRetry: boolean): Promise<void> {
  const { account, running } = cache.session;
  if (running && record.account === account) await cache.recheck(entriesOf(cache, record), mayRetry);
}

export function entriesOf(cache: Cache, { lines }: ReturnRecord): Entry[] {
  return lines.map(({ item }) => cache.entryOf(item));
}

/** Lines whose time has run out since the last block: a dry run against that block would still pass them. */
async function closedLines(cache: Cache, lines: RefundLine[]): Promise<RefundLine[]> {
  const hasRunOut = ({ item }: RefundLine): boolean => {
    const { facts, now, foreign } = cache.inputsOf(cache.entryOf(item), undefined);
    return !foreign && facts?.window?.status === "open" && windowAt(facts.window, now).status === "closed";
  };
  const suspects = lines.filter(hasRunOut);
  // The seller may have moved the deadline since.
  if (suspects.length) await cache.load(suspects.map(({ item }) => cache.entryOf(item)));
  return suspects.filter(hasRunOut);
}

function checkLines(lines: readonly RefundLine[]): void {
  if (lines.length > MOST_LINES) {
    throw new RefundError("limit-exceeded", `A plan takes ${MOST_LINES} lines, not ${lines.length}. Split the return.`);
  }
  const bad = lines.find(({ quantity }) => !isValidQuantity(quantity));
  if (!bad) return;
  throw new RefundError(
    "invalid-quantity",
    `quantity ${quoted(bad.quantity)} is not a bigint above 0. Give it in base units, or leave it out to return all.`,
  );
}
