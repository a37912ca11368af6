import { attemptOf, deriveOutcome, type RefundAttempt } from "../../state/attempt.js";
import { deriveRefundState } from "../../state/derive.js";
import { scaleQuote } from "../../state/plan.js";
import {
  awaitsClaim,
  isInFlight,
  isSameReturn,
  isStopped,
  isUnderWay,
  pauseOf,
  paymentOf,
  type RecordLine,
  type ReturnRecord,
  type ReturnTerms,
  stepOf,
} from "../../state/return-record.js";
import { reduceReturn } from "../../state/return-reducer.js";
import type {
  RefundAction,
  RefundAmount,
  RefundItem,
  RefundLine,
  RefundReason,
  RefundState,
} from "../../state/types.js";
import { NO_WINDOW } from "../../state/window.js";
import type { Cache } from "../cache.js";
import { callHost } from "../session.js";
import { type ReturnCache, reviewStopped, stoppedBeside } from "./preview.js";
import { prompt } from "./prompt.js";
import { dateOf, type ReturnRecords } from "./records.js";
import type { Tracker } from "./tracker.js";
import type { RequestReturnOptions } from "./types.js";

export interface RequestHost {
  cache: ReturnCache;
  tracker: Tracker;
  /** Resolves once the return passes the test or is gone, or the store stops. */
  until(id: string, test: (record: ReturnRecord) => boolean): Promise<void>;
}

/** One return to make: a new one, or with `from`, the rest of a stopped one. */
export interface Order {
  lines: RefundLine[];
  terms?: ReturnTerms;
  action?: RefundAction;
  from?: ReturnRecord;
  revoke?: boolean;
  /** A new warning is thrown, to a caller that can show it. Otherwise it ends the return as rejected. */
  mayThrow?: boolean;
}

/** Takes returns through the wallet, one signature after another. */
export class ReturnRequest {
  readonly #host: RequestHost;
  readonly #account: string;
  /** The record that answers for each item: this request's own, or one that was already under way. */
  readonly #idByKey = new Map<string, string>();
  readonly #sentBefore: Set<string>;
  #isDeclined = false;

  constructor(host: RequestHost, account: string) {
    this.#host = host;
    this.#account = account;
    const sent = host.cache.records.all().filter(({ ticket }) => ticket !== undefined);
    this.#sentBefore = new Set(sent.map(({ id }) => id));
  }

  async run(orders: Order[], onProgress?: RequestReturnOptions["onProgress"]): Promise<void> {
    const { cache, until } = this.#host;
    const { records, session } = cache;
    const planId = orders.length > 1 ? randomId() : undefined;
    // Begun before the first await, so that a second click finds them taken.
    const ids = orders.map((order) => this.#begin(order, planId));
    try {
      for (const [index, id] of ids.entries()) {
        if (!id || !isInFlight(records.get(id))) continue;
        callHost(onProgress, { current: index + 1, total: ids.length });
        await this.#seeThrough(id, orders[index]!);
        this.#release(id);
        const record = records.get(id);
        if (!record || record.abandoned || this.#isDeclined || !session.running) break;
      }
    } finally {
      for (const id of ids) if (id) this.#release(id);
    }
    await Promise.all([...new Set(this.#idByKey.values())].map((id) => until(id, (record) => !isUnderWay(record))));

    // What has just been mined may have taken back another return's approval, or collected its claim.
    const ended = ids.flatMap((id) => records.get(id ?? "") ?? []);
    const lines = ended.flatMap((record) => (stepOf(record) === "completed" || !pauseOf(record) ? record.lines : []));
    for (const { id } of stoppedBeside(cache, this.#account, lines)) {
      if (session.running && !ids.includes(id)) await reviewStopped(cache, id);
    }
  }

  endingOf(item: RefundItem, refusal?: RefundReason): RefundState {
    const { cache } = this.#host;
    const entry = cache.entryOf(item);
    const inputs = { ...cache.inputsOf(entry, item.terms), trials: entry.check?.trials };
    const window = entry.facts?.window ?? NO_WINDOW;
    const begun = cache.records.get(this.#idByKey.get(entry.key) ?? "");
    const record = (begun?.abandoned && cache.records.latest(entry.key)) || begun;
    const standing = !isInFlight(record) && cache.records.approved(entry.key) && { approvalStands: true };
    const line = record?.lines.find(({ key }) => key === entry.key);
    const attempt: RefundAttempt | undefined = record
      ? { ...attemptOf(record, line), ...standing, dismissed: false }
      : refusal && { step: "rejected", reason: refusal, window };
    // After a partial return the item is open again, but the line has completed.
    if (attempt?.step === "completed") return deriveOutcome(attempt);
    const state = deriveRefundState({ ...inputs, attempt: attempt ?? inputs.attempt });
    return typeof state === "string"
      ? deriveOutcome(attempt ?? { step: "rejected", reason: "no-connection", window })
      : state;
  }

  /** Asks for each of a return's transactions, for as long as the last one worked and the next can follow at once. */
  async #seeThrough(id: string, { lines, revoke, mayThrow }: Order): Promise<void> {
    const { cache, tracker, until } = this.#host;
    const { records } = cache;
    for (;;) {
      const before = records.get(id)!;
      const over = until(id, (now) => !isUnderWay(now) || (now.step === "paused" && now.prompts !== before.prompts));
      const asking = prompt(cache, tracker, {
        id,
        lines,
        revoke: revoke || !!paymentOf(before),
        mayThrow: !!mayThrow && !pauseOf(before),
        hasRival: () => this.#joinRivals(before.lines, before),
        onDecline: () => (this.#isDeclined = true),
      });
      // A wallet may never answer, and the transaction may land all the same.
      await Promise.race([asking.then(() => over), over]);

      const record = records.get(id);
      if (record?.step !== "paused" || !cache.session.running || revoke) return;
      const { next } = pauseOf(record)!;
      const hasAdvanced = next.length < (pauseOf(before)?.next.length ?? Infinity);
      if (!hasAdvanced || stepOf(record) === "waiting") return;
      records.dispatch(id, { type: "resumed" });
    }
  }

  /** Lets go of a return. One that never reached the wallet leaves no trace, unless its page is going away. */
  #release(id: string): void {
    const { records, session } = this.#host.cache;
    const record = records.get(id);
    if (!records.driven.delete(id) || !record || !isUnderWay(record)) return;
    if (record.ticket !== undefined) records.dispatch(id, { type: "stopped" });
    else if (session.running || !record.planId) records.remove(id);
    else records.dispatch(id, { type: "refused", reason: "interrupted" });
  }

  /** Shows the order as pending, unless one of its items already is. */
  #begin(order: Order, planId: string | undefined): string | undefined {
    const { cache } = this.#host;
    const { records } = cache;
    const account = this.#account;
    const { terms = { payout: null }, action } = order;
    const lines = order.from?.lines ?? order.lines.map((line) => toRecordLine(cache, line, terms.payout));
    const from = order.from ?? this.#stoppedReturnOf(lines, action);
    if (this.#joinRivals(lines, from)) return undefined;

    const identity = newIdentity(records, { account, lines });
    // A transaction that may yet land keeps its record, and is still followed.
    const isSameRecord = from && (from.step === "paused" || from.final || paymentOf(from));
    const { id } = isSameRecord ? from : identity;
    records.driven.add(id);
    for (const { key } of lines) this.#idByKey.set(key, id);
    const resumed = {
      type: "resumed",
      revoke: order.revoke,
      terms: from && awaitsClaim(from) ? undefined : order.terms,
    } as const;
    if (isSameRecord) {
      records.dispatch(id, resumed);
      return id;
    }

    const record: ReturnRecord = from
      ? reduceReturn({ ...from, ...identity }, resumed, Date.now()).record!
      : { ...identity, ...terms, account, lines, action, planId, step: "signing" };
    records.save(record);
    if (from) records.dispatch(from.id, { type: "superseded" });
    // One whose approval stands has to show again if this one is declined.
    for (const { key } of lines) if (!records.approved(key)) records.dismiss(key, account);
    records.report(record, stepOf(record));
    return id;
  }

  /** A new plan for a return that stopped halfway goes on with it, so that its approval is still taken back. */
  #stoppedReturnOf(lines: RecordLine[], action: RefundAction | undefined): ReturnRecord | undefined {
    return this.#host.cache.records.of(lines[0]!.key, this.#account).find((record) => {
      if (action === "claim") return awaitsClaim(record);
      return isStopped(record) && !pauseOf(record)!.returned && isSameReturn(record, { lines });
    });
  }

  /** A rival is in flight, or reached a wallet since this request began, perhaps in another tab. */
  #joinRivals(lines: RecordLine[], own?: ReturnRecord): boolean {
    let isTaken = false;
    for (const { key } of lines) {
      const rival = this.#host.cache.records.of(key, this.#account).find((record) => {
        if (record.id === own?.id) return false;
        if (own && pauseOf(own)) return isUnderWay(record);
        return isInFlight(record) || (record.ticket !== undefined && !this.#sentBefore.has(record.id));
      });
      if (rival) this.#idByKey.set(key, rival.id);
      isTaken ||= !!rival;
    }
    return isTaken;
  }
}

/** A new id, and a start that is after all earlier returns of the items whatever the device's clock has done. */
function newIdentity(
  records: ReturnRecords,
  { account, lines }: Pick<ReturnRecord, "account" | "lines">,
): Pick<ReturnRecord, "id" | "revision" | "startedAt"> {
  const earlier = lines.flatMap(({ key }) => records.of(key, account));
  const startedAt = earlier.reduce((last, record) => Math.max(last, dateOf(record) + 1), Date.now());
  return { id: randomId(), revision: 0, startedAt };
}

function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
}

function toRecordLine(cache: Cache, { item, quantity }: RefundLine, payout: RefundAmount | null): RecordLine {
  const { key, facts } = cache.entryOf(item);
  const { quote, returnable, window } = facts ?? {};
  const scaled = quote && returnable && quantity ? scaleQuote(quote, quantity, returnable.value) : quote;
  const share = scaled?.currency === payout?.currency ? scaled?.value : undefined;
  const line = { key, item: storedItem(cache, item, key), quantity, share, window: window ?? NO_WINDOW };
  if (!returnable || !quantity) return line;
  const { value, ...unit } = returnable;
  return { ...line, unit, whole: quantity >= value || undefined };
}

/**
 * What a list of returns shows, and the fields by which the source tells the item apart. A host's item may carry
 * anything, and an inline image could fill the storage.
 */
function storedItem(cache: Cache, given: RefundItem, key: string): RefundItem {
  const { chainId, contract, tokenId, name, image } = given;
  const shown: RefundItem = { chainId, contract };
  if (tokenId !== undefined) shown.tokenId = tokenId;
  if (typeof name === "string") shown.name = name.slice(0, 200);
  if (typeof image === "string" && image.length <= 2_000) shown.image = image;

  const isEnough = (fields: [string, unknown][]): boolean => {
    try {
      return cache.keyOf({ ...shown, ...Object.fromEntries(fields) }) === key;
    } catch {
      return false;
    }
  };
  let needed = Object.entries(given);
  for (const field of [...needed]) {
    const others = needed.filter((other) => other !== field);
    if (isEnough(others)) needed = others;
  }
  return { ...shown, ...Object.fromEntries(needed) };
}
