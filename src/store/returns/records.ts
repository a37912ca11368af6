import { currentAttempt, type ItemReading, type RefundAttempt } from "../../state/attempt.js";
import { isSame } from "../../state/plain-data.js";
import {
  actionOf,
  hasApproval,
  hasSettled,
  isFinished,
  isInFlight,
  isInterrupted,
  isStopped,
  type ReturnRecord,
  stepOf,
} from "../../state/return-record.js";
import { reduceReturn, type ReturnEffect, type ReturnEvent } from "../../state/return-reducer.js";
import type { Session } from "../session.js";
import { detailsOf, toReturn } from "./details.js";
import { ReturnStorage } from "./storage.js";
import type { RefundReturn, RefundStorage } from "./types.js";

type Listener = (record: ReturnRecord, before: ReturnRecord | undefined) => void;

/** This device's returns: in memory, and kept in step with storage, which other tabs write to as well. */
export class ReturnRecords {
  readonly storage: ReturnStorage;
  /** The returns that this very store is taking through the wallet. */
  readonly driven = new Set<string>();
  /** By id: which of a return's prompts is open in this very store. */
  readonly prompting = new Map<string, number>();
  /** Runs the effects that need the return service, once that is loaded. */
  onEffect?: (effect: ReturnEffect, record: ReturnRecord) => void;
  readonly #session: Session;
  readonly #records = new Map<string, ReturnRecord>();
  readonly #idsByKey = new Map<string, string[]>();
  readonly #stored = new Set<string>();
  readonly #listeners = new Set<Listener>();
  #hasSynced = false;
  #list?: { account: string | null; returns: RefundReturn[] };

  constructor(session: Session, storage: RefundStorage | null | undefined) {
    this.#session = session;
    this.storage = new ReturnStorage(storage, (error) => session.report(error));
  }

  get(id: string): ReturnRecord | undefined {
    return this.#records.get(id);
  }

  all(): ReturnRecord[] {
    return [...this.#records.values()];
  }

  of(key: string, account: string | null): ReturnRecord[] {
    const ids = this.#idsByKey.get(key) ?? [];
    return ids.map((id) => this.#records.get(id)!).filter((record) => record.account === account);
  }

  /** The account's other returns of the same items. */
  siblingsOf({ id, account, lines }: ReturnRecord): ReturnRecord[] {
    return [...new Set(lines.flatMap(({ key }) => this.of(key, account)))].filter((other) => other.id !== id);
  }

  /** The return that speaks for an item of the present account. */
  latest(key: string): ReturnRecord | undefined {
    if (!this.#idsByKey.has(key)) return undefined;
    return this.of(key, this.#session.account)
      .filter((record) => hasSettled(record) || isStopped(record) || !record.abandoned)
      .sort((a, b) => Number(isInFlight(b)) - Number(isInFlight(a)) || dateOf(b) - dateOf(a))[0];
  }

  /** The present account's return of the item that has left an approval standing. */
  approved(key: string): ReturnRecord | undefined {
    return this.of(key, this.#session.account).find((record) => isStopped(record) && hasApproval(record));
  }

  isInFlight(key: string): boolean {
    return isInFlight(this.latest(key));
  }

  attemptOf(entry: ItemReading & { account: string | null }): RefundAttempt | undefined {
    const record = this.latest(entry.key);
    if (!record) return undefined;
    const item = entry.account === record.account ? entry : { key: entry.key, height: entry.height };
    const attempt = currentAttempt(record, item, Date.now());
    // An earlier try's approval outlasts a later try.
    return attempt && !isInFlight(record) && this.approved(entry.key) ? { ...attempt, approvalStands: true } : attempt;
  }

  /** The present account's returns, newest first, bar those refused before the wallet and prompts given up on. */
  list(): RefundReturn[] {
    const { account } = this.#session;
    if (this.#list?.account !== account) {
      const records = this.all().filter((record) => record.account === account && isListed(record));
      this.#list = { account, returns: records.sort((a, b) => b.startedAt - a.startedAt).map(toReturn) };
    }
    return this.#list.returns;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Runs the reducer on the newest copy, which may be another tab's, and then its effects. */
  dispatch(id: string, event: ReturnEvent, cause?: unknown): void {
    const before = this.sync(id);
    if (!before) return;
    const { record, effects } = reduceReturn(before, event, Date.now());
    if (!record) this.remove(id);
    else if (!isSame(record, before)) this.save({ ...record, revision: before.revision + 1 });
    for (const effect of effects) {
      if (effect === "report-decline") this.report(before, "declined");
      else if (effect === "report-step") this.report(record!, stepOf(record!), cause);
      else this.onEffect?.(effect, record ?? before);
    }
  }

  report(record: ReturnRecord, step: ReturnType<typeof stepOf> | "declined", cause?: unknown): void {
    const { reason } = record;
    this.#session.emit({ type: "step", step, action: actionOf(record), reason, cause, ...detailsOf(record) });
  }

  /** Clears the item's finished returns from the screen. They stay in the list. */
  dismiss(key: string, account: string | null): void {
    for (const { id } of this.of(key, account)) this.dispatch(id, { type: "dismissed", key });
  }

  save(record: ReturnRecord): void {
    // A return that waits its turn is stored as the next page would have to show it.
    const isQueued = record.ticket === undefined && record.planId;
    const stored = isQueued
      ? reduceReturn(record, { type: "refused", reason: "interrupted" }, record.startedAt).record!
      : record;
    if (stored.ticket === undefined && !isInterrupted(stored)) this.#unstore(record.id);
    else if (this.storage.set(stored, isFinished(stored) ? undefined : () => this.#makeRoom()))
      this.#stored.add(record.id);
    this.#keep([record.id], record);
  }

  remove(ids: string | string[]): void {
    const all = [ids].flat();
    for (const id of all) this.#unstore(id);
    this.#keep(all);
  }

  syncAll(): void {
    for (const id of new Set([...this.storage.ids(), ...this.#stored])) {
      const own = this.get(id);
      if (!own || !isFinished(own)) this.sync(id);
    }
    this.#hasSynced = true;
  }

  sync(id: string): ReturnRecord | undefined {
    const own = this.#records.get(id);
    if (own?.step === "signing" && own.ticket === undefined) return own;
    const stored = this.storage.get(id);
    if (stored && own && isBehind(stored, own)) {
      // Another tab wrote at the same moment as this one. Nothing goes back to an earlier prompt.
      own.revision = Math.max(own.revision, stored.revision + 1);
      this.storage.set(own);
    } else if (stored) {
      const isNewer = !own || isBehind(own, stored) || (stored.revision >= own.revision && !isSame(stored, own));
      // Only a page that has just opened can take another's queue for lost.
      const isQueuedElsewhere = !own && this.#hasSynced && isInterrupted(stored);
      if (!isNewer || isQueuedElsewhere || !this.#isOurs(stored)) return own;
      this.#stored.add(id);
      this.#keep([id], stored);
    } else if (stored === null && own && this.#stored.has(id) && !this.driven.has(id) && !this.prompting.has(id)) {
      // Another tab has dropped it. Anything in flight that goes missing was cleared, and is still worth following.
      if (!isInFlight(own) && (own.final || own.step !== "completed")) this.remove(id);
      else if (own.step === "signing" && !own.pauses?.length) this.remove(id);
    }
    return this.#records.get(id);
  }

  #unstore(id: string): void {
    if (this.#stored.delete(id)) this.storage.delete(id);
  }

  /** A return that is not stored could be sent twice, which is worse than losing the oldest receipt. */
  #makeRoom(): boolean {
    const receipts = this.all().filter((record) => isFinished(record) && this.#stored.has(record.id));
    const [oldest] = receipts.sort((a, b) => a.startedAt - b.startedAt);
    if (oldest) this.#unstore(oldest.id);
    return !!oldest;
  }

  /** Another source on the same site keeps its returns in the same storage. */
  #isOurs({ lines }: ReturnRecord): boolean {
    try {
      return lines.every(({ item, key }) => this.#session.source.key(item) === key);
    } catch {
      return false;
    }
  }

  /** Listeners hear only once every change is made, so that forgetting thousands costs one new list. */
  #keep(ids: string[], record?: ReturnRecord): void {
    const changes = ids.flatMap((id) => {
      const before = this.#records.get(id);
      const subject = record ?? before;
      if (!subject) return [];
      if (record) this.#records.set(id, record);
      else this.#records.delete(id);
      for (const { key } of subject.lines) {
        const others = (this.#idsByKey.get(key) ?? []).filter((other) => other !== id);
        if (record || others.length) this.#idsByKey.set(key, record ? [...others, id] : others);
        else this.#idsByKey.delete(key);
      }
      return { subject, before };
    });
    if (changes.length) this.#list = undefined;
    for (const { subject, before } of changes) for (const listener of [...this.#listeners]) listener(subject, before);
  }
}

/** A return that was given up on and then paid outranks the second try, which can only have failed. */
export function dateOf({ step, startedAt, endedAt = 0 }: ReturnRecord): number {
  return step === "completed" ? Math.max(startedAt, endedAt) : startedAt;
}

function isListed(record: ReturnRecord): boolean {
  if (record.ticket === undefined) return isInterrupted(record);
  return !(record.abandoned && record.step === "signing") || isStopped(record);
}

/** It is at an earlier prompt, or still at one that the other has seen answered. */
function isBehind(record: ReturnRecord, other: ReturnRecord): boolean {
  const lead = (other.prompts ?? 0) - (record.prompts ?? 0);
  return lead > 0 || (lead === 0 && record.step === "signing" && other.step !== "signing");
}
