import { isSame } from "../plain-data.js";
import type { Session } from "../session.js";
import type { RefundReturn, RefundStorage } from "../types.js";
import { ReturnStorage } from "./storage.js";
import { hasEnded, isInFlight, type ReturnRecord, toReturn } from "./record.js";

type Listener = (record: ReturnRecord, before: ReturnRecord | undefined) => void;

/** This device's returns: in memory, and kept in step with storage, which other tabs write to as well. */
export class ReturnRecords {
  readonly storage: ReturnStorage;
  /** Returns whose wallet prompt is open in this very store. */
  readonly asking = new Set<string>();
  readonly #session: Session;
  readonly #records = new Map<string, ReturnRecord>();
  readonly #idsByKey = new Map<string, Set<string>>();
  readonly #stored = new Set<string>();
  readonly #listeners = new Set<Listener>();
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
    const ids = [...(this.#idsByKey.get(key) ?? [])];
    return ids.map((id) => this.#records.get(id)!).filter((record) => record.account === account);
  }

  /** The return that speaks for an item of the present account. */
  latest(key: string): ReturnRecord | undefined {
    if (!this.#idsByKey.has(key)) return undefined;
    return this.of(key, this.#session.account)
      .filter((record) => hasEnded(record) || !record.abandoned)
      .sort((a, b) => Number(isInFlight(b)) - Number(isInFlight(a)) || dateOf(b) - dateOf(a))[0];
  }

  /** The present account's returns that reached the wallet, newest first, bar prompts that were given up on. */
  list(): RefundReturn[] {
    const { account } = this.#session;
    if (this.#list?.account !== account) {
      const records = this.all().filter(
        (record) =>
          record.account === account && record.ticket !== undefined && !(record.abandoned && record.step === "signing"),
      );
      this.#list = { account, returns: records.sort((a, b) => b.startedAt - a.startedAt).map(toReturn) };
    }
    return this.#list.returns;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  add(record: ReturnRecord): void {
    if (record.ticket !== undefined && this.storage.set(record)) this.#stored.add(record.id);
    this.#keep(record.id, record);
  }

  /** Changes the newest copy, which may be another tab's. */
  update(id: string, change: Partial<ReturnRecord>): void {
    const record = this.sync(id);
    if (record && !isSame(record, { ...record, ...change })) {
      this.add({ ...record, ...change, revision: record.revision + 1 });
    }
  }

  /** Clears the item's finished returns from the screen. They stay in the list. */
  dismiss(key: string, account: string | null): void {
    for (const { id, lines } of this.of(key, account).filter(hasEnded)) {
      this.update(id, { lines: lines.map((line) => (line.key === key ? { ...line, dismissed: true } : line)) });
    }
  }

  remove(id: string): void {
    if (this.#stored.delete(id)) this.storage.delete(id);
    this.#keep(id, undefined);
  }

  syncAll(): void {
    // What is final changes no more in any way that could let a second transaction out.
    for (const id of new Set([...this.storage.ids(), ...this.#stored])) if (!this.get(id)?.final) this.sync(id);
  }

  sync(id: string): ReturnRecord | undefined {
    const own = this.#records.get(id);
    const stored = this.storage.get(id);
    if (stored?.step === "signing" && own && own.step !== "signing") {
      // Another tab wrote at the same moment as the wallet answered. Nothing goes back to the prompt.
      own.revision = Math.max(own.revision, stored.revision + 1);
      this.storage.set(own);
    } else if (stored && stored.revision >= (own?.revision ?? 0) && !isSame(stored, own) && this.#isOurs(stored)) {
      this.#stored.add(id);
      this.#keep(id, stored);
    } else if (stored === null && own && this.#stored.has(id) && !this.asking.has(id)) {
      // Declined in the tab that asked. Anything else that goes missing was cleared, and is still worth following.
      if (own.step === "signing" || own.abandoned) this.remove(id);
    }
    return this.#records.get(id);
  }

  /** Another source on the same site keeps its returns in the same storage. */
  #isOurs({ lines }: ReturnRecord): boolean {
    try {
      return lines.every(({ item, key }) => this.#session.source.key(item) === key);
    } catch {
      return false;
    }
  }

  #keep(id: string, record: ReturnRecord | undefined): void {
    const before = this.#records.get(id);
    const subject = record ?? before;
    if (!subject) return;
    if (record) this.#records.set(id, record);
    else this.#records.delete(id);
    for (const { key } of subject.lines) {
      const ids = this.#idsByKey.get(key) ?? new Set();
      this.#idsByKey.set(key, ids);
      if (record) ids.add(id);
      else ids.delete(id);
    }
    this.#list = undefined;
    for (const listener of [...this.#listeners]) listener(subject, before);
  }
}

/** A return that was given up on and then paid outranks the second try, which can only have failed. */
export function dateOf({ step, startedAt, endedAt = 0 }: ReturnRecord): number {
  return step === "completed" ? Math.max(startedAt, endedAt) : startedAt;
}
