import { deriveRefundState } from "../../state/derive.js";
import { quoted, RefundError } from "../../state/error.js";
import { linesOfPlan } from "../../state/plan.js";
import {
  isFinished,
  isInterrupted,
  isStopped,
  linesOf,
  pauseOf,
  type ReturnRecord,
  stepOf,
} from "../../state/return-record.js";
import type { RefundItem, RefundPlan, RefundState } from "../../state/types.js";
import type { Cache } from "../cache.js";
import { dryRunsOf } from "../dry-runs.js";
import { preview } from "./preview.js";
import { changeSince, unacknowledgedIn } from "./prompt.js";
import { prune } from "./prune.js";
import { ReturnRecords } from "./records.js";
import { type Order, type RequestHost, ReturnRequest } from "./request.js";
import { Tracker } from "./tracker.js";
import type { RefundReturnMethods, RefundStorage, RequestReturnOptions } from "./types.js";

const LONGEST_NOTE = 2_000;

/** Makes returns and follows them. A visitor who only looks at badges never loads it. */
export interface ReturnService extends Omit<RefundReturnMethods, "reportDialog"> {
  /** Reads the stored returns, and checks now on all that the present account has unsettled. */
  resume(): void;
  stop(): void;
}

export interface ReturnServiceHost {
  cache: Cache;
  storage?: RefundStorage | null;
  refresh(item: RefundItem): Promise<void>;
  /** Tells the store's subscribers. */
  notify(): void;
}

export function createReturnService({ storage, refresh, notify, ...host }: ReturnServiceHost): ReturnService {
  const { session } = host.cache;
  const records = host.cache.records ?? new ReturnRecords(session, storage);
  host.cache.derive = deriveRefundState;
  const cache = Object.assign(host.cache, { records });
  const tracker = new Tracker(cache);
  // A plan is good for one return: on a fast chain, the second click of two can come after the first has completed.
  const fulfilled = new WeakMap<RefundPlan, RefundState[]>();
  const waiters = new Set<() => void>();
  let isPruneDue = false;
  let stopListening: (() => void) | undefined;

  // A rejection is shown with a new dry run, whether or not a button is in view.
  dryRunsOf(cache);
  records.subscribe((record, before) => {
    for (const { key } of record.account === session.account ? record.lines : []) {
      const entry = cache.entries.get(key);
      if (!entry) continue;
      // Another tab saw the return end before this one did.
      if (session.running && record.height !== before?.height && entry.height < (record.height ?? -1))
        void cache.reread(entry);
      cache.changed(entry);
    }
    notify();
    const hasNewTransaction = before?.ticket === undefined || before.prompts !== record.prompts;
    const hasStopped = isStopped(record) && !(before && isStopped(before));
    if (stopListening && record.account === session.account && (hasNewTransaction || hasStopped))
      tracker.follow(record.id);
    if (record.ticket && isFinished(record)) pruneSoon();
    for (const look of waiters) look();
  });

  function pruneSoon(): void {
    if (isPruneDue) return;
    isPruneDue = true;
    queueMicrotask(() => {
      if (session.running) prune(records);
      isPruneDue = false;
    });
  }

  const until: RequestHost["until"] = (id, test) =>
    new Promise((resolve) => {
      const look = (): void => {
        const record = records.get(id);
        if (session.running && record && !test(record)) return;
        waiters.delete(look);
        resolve();
      };
      waiters.add(look);
      look();
    });

  function newRequest(account = session.account): ReturnRequest {
    session.assertRunning();
    if (!session.wallet) throw new RefundError("no-wallet", "A return needs a wallet to sign it. Pass `wallet`.");
    if (!account) throw new RefundError("no-account", "The wallet has no account. Connect it first.");
    records.syncAll();
    return new ReturnRequest({ cache, tracker, until }, account);
  }

  async function requestReturn(plan: RefundPlan, options: RequestReturnOptions): Promise<RefundState[]> {
    const { acknowledged, onProgress } = options;
    const accepted = acknowledged === true ? plan.warnings : acknowledged || [];
    const unacknowledged = unacknowledgedIn(plan, accepted);
    if (unacknowledged) throw unacknowledged;
    const note = checkedNote(options.note);
    const request = newRequest(plan.account);
    const orders = plan.calls.map(({ lines, actions, payout, fee, sponsored }, index) => ({
      // Later, a throw would lose the endings of the earlier returns.
      mayThrow: index === 0,
      lines,
      action: actions?.[0],
      terms: { payout, fee, sponsored, accepted, note },
    }));
    await request.run(orders, onProgress);

    const items = linesOfPlan(plan).map(({ item }) => item);
    const unread = items.map((item) => cache.entryOf(item)).filter(({ facts }) => !facts);
    if (unread.length && session.running) await cache.load(unread);
    const refusals = new Map(plan.refused.map(({ line, reason }) => [cache.keyOf(line.item), reason]));
    return items.map((item) => request.endingOf(item, refusals.get(cache.keyOf(item))));
  }

  /** Makes what `ordersFor` finds for the item, once the other tabs' writes have been read. */
  async function act(item: RefundItem, ordersFor: (key: string) => Order[]): Promise<RefundState | null> {
    const request = newRequest();
    const orders = ordersFor(cache.keyOf(item));
    if (!orders.length) return null;
    await request.run(orders);
    return request.endingOf(item);
  }

  function restOf(from: ReturnRecord): Order {
    return { from, lines: linesOf(from) };
  }

  const service: ReturnService = {
    preview: (lines) => preview(cache, lines),
    async requestReturn(plan, options = {}) {
      session.assertRunning();
      const endings = fulfilled.get(plan) ?? (await requestReturn(plan, options));
      const completed = endings.filter((state) => state.status === "pending" && state.step === "completed");
      if (completed.length && completed.length >= endings.length - plan.refused.length) fulfilled.set(plan, endings);
      return endings;
    },
    async retry(item) {
      const record = records.latest(cache.keyOf(item));
      if (!record || stepOf(record) !== "rejected" || record.lines.length > 1) return null;
      const plan = await service.preview(linesOf(record));
      if (!plan.calls.length || plan.warnings.length || changeSince(record, plan.calls[0]!)) return null;
      return (await service.requestReturn(plan, { note: record.note }))[0]!;
    },
    async claim(item) {
      const entry = cache.entryOf(item);
      const order: Order = { lines: [{ item }], action: "claim" };
      if (records.isInFlight(entry.key)) return act(item, () => [order]);
      // It was asked for on another device, if at all.
      await cache.load([entry]);
      if (entry.error) throw entry.error;
      const { claim } = entry.facts ?? {};
      if (!claim?.ready) return claim ? newRequest().endingOf(item) : null;
      return act(item, () => [{ ...order, terms: { payout: claim.amount ?? null } }]);
    },
    continueReturn: (item) =>
      act(item, (key) => {
        const record = records.latest(key);
        if (record && isStopped(record)) return [restOf(record)];
        if (!record || !isInterrupted(record)) return [];
        const unsent = records.all().filter((other) => other.planId === record.planId && isInterrupted(other));
        return unsent
          .sort((a, b) => a.startedAt - b.startedAt)
          .map(({ payout, fee, sponsored, accepted, note, action, ...other }) => ({
            lines: other.lines.map(({ item, quantity }) => ({ item, quantity })),
            action,
            terms: { payout, fee, sponsored, accepted, note },
          }));
      }),
    revokeApproval: (item) =>
      act(item, (key) => {
        const record = records.approved(key);
        // It may simply be the next step. Otherwise it goes before the return or the claim.
        return record ? [{ ...restOf(record), revoke: pauseOf(record)!.next[0] !== "revoke" }] : [];
      }),
    startAgain(item) {
      const record = records.latest(cache.keyOf(item));
      if (!record?.slow) return;
      records.dispatch(record.id, { type: "abandoned" });
      for (const line of record.lines) void refresh(line.item);
    },
    dismiss: (item) => records.dismiss(cache.keyOf(item), session.account),
    returns: () => records.list(),
    clearReturns() {
      records.syncAll();
      const own = records.all().filter(({ account }) => account === session.account);
      records.remove(own.filter(isFinished).map(({ id }) => id));
    },
    resume() {
      if (!session.running) return;
      // Before listening begins, so that the tracker takes a prompt that is found now for one whose page has gone.
      records.syncAll();
      stopListening ??= records.storage.listen((id) => records.sync(id));
      tracker.resume();
      pruneSoon();
    },
    stop() {
      stopListening?.();
      stopListening = undefined;
      tracker.stop();
      for (const look of waiters) look();
    },
  };
  return service;
}

function checkedNote(note: unknown): string | undefined {
  if (typeof note === "string") return note.trim().slice(0, LONGEST_NOTE) || undefined;
  if (note === undefined || note === null) return undefined;
  throw new RefundError("invalid-option", `A return's \`note\` must be a string, not ${quoted(note)}.`);
}
