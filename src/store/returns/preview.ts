import { quoted, RefundError, toRefundError } from "../../state/error.js";
import { isValidQuantity, mergeLines } from "../../state/plan.js";
import { awaitsClaim, isStopped, linesOf, pauseOf, type ReturnRecord } from "../../state/return-record.js";
import type { ReturnEvent } from "../../state/return-reducer.js";
import type { RefundLine, RefundPlan } from "../../state/types.js";
import { windowAt } from "../../state/window.js";
import type { Cache } from "../cache.js";
import { dryRunsOf } from "../dry-runs.js";
import type { Entry } from "../entry.js";
import type { ReturnRecords } from "./records.js";

/** The cache, once the return service has given it its records. */
export type ReturnCache = Cache & { records: ReturnRecords };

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
    return source.prepare(onChain, { account, height: cache.chain(chainId).height });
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

/** Dry-runs what is left of a return, or only its `revoke`. The item's window no longer bears on either. */
export function previewRest(cache: Cache, record: ReturnRecord, revoke?: boolean): Promise<RefundPlan> {
  const { account } = record;
  const pause = pauseOf(record);
  const lines = linesOf(record).map(({ item, quantity }) => ({ item: cache.entryOf(item).item, quantity }));
  const seen = cache.chain(lines[0]!.item.chainId).height;
  const height = pause ? Math.max(seen ?? 0, pause.height!) : seen;
  return cache.session.source.prepare(lines, { account, height, after: pause?.ticket, revoke });
}

/** Whether the rest of a return is empty, because its claim was collected or its approval taken back elsewhere. */
export async function isNothingLeft(cache: Cache, record: ReturnRecord, rest: RefundPlan): Promise<boolean> {
  const pause = pauseOf(record);
  const [refusal] = rest.refused;
  if (!pause || rest.calls.length) return false;
  if (pause.next[0] === "claim" ? refusal?.reason !== "already-used" : refusal) return false;
  // It looks just the same while a reorg has undone the step before.
  const progress = await cache.session.source.check(pause.ticket!, {});
  if (progress.step === "paused" && Number(progress.height) === pause.height) return true;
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
  if (cache.chain(entry.item.chainId).clock.latest() < (record.claim?.at?.at ?? 0)) return undefined;
  const plan = await previewRest(cache, record);
  if (plan.calls.length) return { type: "claim-read", ready: true };
  return (await isNothingLeft(cache, record, plan)) ? { type: "nothing-left" } : undefined;
}

async function readApproval(cache: Cache, record: ReturnRecord): Promise<ReturnEvent | undefined> {
  const plan = await previewRest(cache, record, true);
  return (await isNothingLeft(cache, record, plan)) ? { type: "nothing-left" } : undefined;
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
