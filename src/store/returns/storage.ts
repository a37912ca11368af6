import { RefundError } from "../../state/error.js";
import { decode, encode } from "../../state/plain-data.js";
import type { ReturnRecord } from "../../state/return-record.js";
import type { RefundAmount } from "../../state/types.js";
import type { RefundStorage } from "./types.js";

// One key for each return, so that two tabs never overwrite each other's, and damage costs one at most.
const PREFIX = "refundkit:return:";
// Format 2 adds returns of several steps, which older code would misread. A format 1 record is a valid one as it is.
const FORMAT = 2;
const STEPS = ["signing", "submitted", "confirmed", "paused", "completed", "rejected"];

// One tab's write takes a moment to reach another's copy of localStorage, so the lock outlasts the write.
const PROPAGATION = 100;

/** Returns in Web Storage. Storage that is full, blocked or corrupt costs persistence and nothing else. */
export class ReturnStorage {
  readonly #given: RefundStorage | null | undefined;
  readonly #report: (error: RefundError) => void;
  #hasFailed = false;

  constructor(storage: RefundStorage | null | undefined, report: (error: RefundError) => void) {
    this.#given = storage;
    this.#report = report;
  }

  ids(): string[] {
    const keys = this.#use((storage) => Array.from({ length: storage.length }, (_, index) => storage.key(index)));
    return (keys ?? []).flatMap((key) => idOf(key) ?? []);
  }

  /** `null`: certainly not there. `undefined`: unreadable, or of a later format, and left as it is. */
  get(id: string): ReturnRecord | null | undefined {
    return this.#use((storage) => {
      const text = storage.getItem(PREFIX + id);
      if (text === null) return null;
      const { format, record } = decode(text) as { format: number; record: ReturnRecord };
      return format <= FORMAT && isWhole(record, id) ? record : undefined;
    });
  }

  /** While the write fails, `makeRoom` is asked to delete something, and says whether it has. */
  set(record: ReturnRecord, makeRoom?: () => boolean): boolean {
    const write = (storage: RefundStorage): true => {
      const text = encode({ format: FORMAT, record });
      for (;;) {
        try {
          storage.setItem(PREFIX + record.id, text);
          return true;
        } catch (error) {
          if (!makeRoom?.()) throw error;
        }
      }
    };
    return this.#use(write) ?? false;
  }

  delete(id: string): void {
    this.#use((storage) => storage.removeItem(PREFIX + id));
  }

  /** Tells of other tabs' writes. */
  listen(onChange: (id: string) => void): () => void {
    const listener = ({ key }: StorageEvent): void => {
      const id = idOf(key);
      if (id) onChange(id);
    };
    globalThis.addEventListener?.("storage", listener);
    return () => globalThis.removeEventListener?.("storage", listener);
  }

  #use<T>(action: (storage: RefundStorage) => T): T | undefined {
    try {
      // Not globalThis: a server's localStorage would be shared among its requests.
      const storage = this.#given === undefined && typeof window !== "undefined" ? window.localStorage : this.#given;
      return storage ? action(storage) : undefined;
    } catch (cause) {
      if (!this.#hasFailed) {
        const message = "Storage is full, blocked or damaged, so a return may not outlast this page. See `cause`.";
        this.#hasFailed = true;
        this.#report(new RefundError("storage", message, { cause }));
      }
      return undefined;
    }
  }
}

function idOf(key: string | null): string | undefined {
  return key?.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;
}

function isWhole(record: ReturnRecord, id: string): boolean {
  const { lines, pauses = [] } = record;
  return (
    record.id === id &&
    STEPS.includes(record.step) &&
    typeof record.account === "string" &&
    (typeof record.ticket === "string" || record.reason === "interrupted") &&
    [record.revision, record.startedAt].every(Number.isFinite) &&
    [record.paid, record.payout, record.fee, record.feePaid, record.due].every(isAmountIfAny) &&
    (record.step !== "paused" || pauses.length > 0) &&
    pauses.every(
      ({ ticket, next, paid }) => typeof ticket === "string" && Array.isArray(next) && isAmountIfAny(paid),
    ) &&
    lines.length > 0 &&
    lines.every(({ key, item, window }) => typeof key === "string" && item.contract && window.status)
  );
}

function isAmountIfAny(sum: RefundAmount | null | undefined): boolean {
  return !sum || (typeof sum.value === "bigint" && Number.isInteger(sum.decimals) && typeof sum.symbol === "string");
}

/** Runs `action` while no other tab does. Without Web Locks, being synchronous is all the guard there is. */
export function exclusively<T>(name: string, action: () => T): Promise<T> {
  return new Promise((resolve, reject) => {
    const locks = typeof window === "undefined" ? undefined : navigator.locks;
    if (!locks) return resolve(action());
    let hasRun = false;
    locks
      .request(`refundkit:${name}`, () => {
        hasRun = true;
        resolve(action());
        return new Promise((release) => setTimeout(release, PROPAGATION));
      })
      // A sandboxed frame is refused locks, and has no shared storage to guard either.
      .catch((error: unknown) => (hasRun ? reject(error) : resolve(action())))
      .catch(reject);
  });
}
