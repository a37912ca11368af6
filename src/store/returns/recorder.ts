import type { RefundProgress } from "../../state/source.js";
import type { RefundReason } from "../../state/types.js";
import type { Cache } from "../cache.js";
import { dryRunsOf } from "../dry-runs.js";
import type { Entry } from "../entry.js";
import { callHost, type Session } from "../session.js";
import type { ReturnRecords } from "./records.js";
import { hasStoodLong } from "./check-interval.js";
import { hasEnded, isInFlight, linesOf, type ReturnRecord, toReturn } from "./record.js";
import { exclusively } from "./tab-lock.js";

type Change = Partial<ReturnRecord> & Pick<ReturnRecord, "step">;
type Ending = Extract<RefundProgress, { final: boolean }>;

const UNENDED = { paid: undefined, reason: undefined, height: undefined, endedAt: undefined, final: undefined };

/** Writes what the source has proved into the ledger, and tells the host. */
export class Recorder {
  readonly #session: Session;
  readonly #records: ReturnRecords;
  readonly #cache: Cache;

  constructor(session: Session, records: ReturnRecords, cache: Cache) {
    this.#session = session;
    this.#records = records;
    this.#cache = cache;
  }

  async note(id: string, progress: RefundProgress): Promise<void> {
    const record = this.#records.get(id)!;
    if (progress.step === "completed" || progress.step === "rejected") return this.#end(record, progress);
    if (progress.step === "paused") return;

    // Nothing goes back to the prompt.
    const step = progress.step === "signing" && record.step !== "signing" ? "submitted" : progress.step;
    // Once slow it stays so, or two tabs and two nodes would take turns to say otherwise.
    const slow = ("slow" in progress && progress.slow) || (step === record.step && record.slow) || undefined;
    this.#advance(id, { ...notesOf(record, progress), ...UNENDED, step, slow });
    if (!hasEnded(record)) return;
    // A reorg: what was read from the lost block is void.
    for (const entry of this.#entriesOf(record)) entry.height = -1;
    await this.#catchUp(record, false);
  }

  /** Ends a return that certainly never went out. */
  async refuse(id: string, reason: RefundReason, cause?: unknown): Promise<void> {
    const record = this.#records.get(id);
    if (record && reason !== "no-connection") await this.#catchUp(record, true);
    if (this.#records.sync(id)?.step !== "signing") return;
    this.#advance(id, { step: "rejected", reason, slow: undefined, final: true, endedAt: Date.now() }, { cause });
  }

  /** Calls `onReturned` if no tab has yet. */
  async announce(id: string): Promise<void> {
    const isDue = (record?: ReturnRecord): boolean => record?.step === "completed" && !record.announced;
    if (!isDue(this.#records.get(id))) return;
    await exclusively("returns", () => {
      if (!this.#session.running || !isDue(this.#records.sync(id))) return;
      this.#records.update(id, { announced: true });
      callHost(this.#session.handlers.onReturned, toReturn(this.#records.get(id)!));
    });
  }

  /** The account's other returns of the same items. */
  siblingsOf({ id, account, lines }: ReturnRecord): ReturnRecord[] {
    const related = new Set(lines.flatMap(({ key }) => this.#records.of(key, account)));
    return [...related].filter((other) => other.id !== id);
  }

  async #end(record: ReturnRecord, progress: Ending): Promise<void> {
    const { id } = record;
    const { step, transaction } = progress;
    const notes = notesOf(record, progress);
    const isNews = record.step !== step;
    if (this.#yieldsToTwin(record, transaction)) return;

    if (isNews) {
      if (step === "completed" && record.step === "signing") this.#advance(id, { ...notes, step: "submitted" });
      if (step === "completed" && !hasEnded(record)) this.#advance(id, { ...notes, step: "confirmed" });
      await this.#catchUp(record, step === "rejected");
      const current = this.#records.sync(id);
      const isOvertaken = !current || current.step === step || ![record.ticket, notes.ticket].includes(current.ticket);
      if (!this.#session.running || isOvertaken || this.#yieldsToTwin(current, transaction)) return;
    }

    const endedAt = (!isNews && record.endedAt) || Date.now();
    const ending = { height: Number(progress.height), final: progress.final || hasStoodLong(endedAt), endedAt };
    if (progress.step === "rejected") {
      return this.#advance(id, { ...notes, ...UNENDED, ...ending, step, reason: progress.reason }, progress);
    }
    const paid = progress.paid ?? (record.transaction === transaction ? record.paid : undefined);
    this.#advance(id, { ...notes, ...UNENDED, ...ending, step, paid }, progress);
    // The first try has landed after all, so the second need no longer be approved.
    for (const other of isNews && record.abandoned ? this.siblingsOf(record) : []) {
      if (other.step === "signing") this.#records.update(other.id, { abandoned: true });
    }
  }

  /** Records a step, and tells the host if it is a new one. */
  #advance(id: string, change: Change, { cause, skipped }: { cause?: unknown; skipped?: number[] } = {}): void {
    const before = this.#records.sync(id);
    if (!before) return;
    const { step, reason } = change;
    // After a reorg, what was dismissed is news again, and a batch may have taken other items.
    const lines = before.lines.map((line, place) => {
      const isSkipped = skipped?.includes(place) || undefined;
      const isNews = before.step !== step || isSkipped !== line.skipped;
      return isNews ? { ...line, dismissed: undefined, skipped: isSkipped } : line;
    });
    if (before.step === step) return this.#records.update(id, { ...change, lines });

    // A prompt that was given up on and then approved is the item's return again, unless another has begun.
    const isRevived = before.step === "signing" && step === "submitted" && !this.siblingsOf(before).some(isInFlight);
    const submittedAt = step === "submitted" ? Date.now() : before.submittedAt;
    this.#records.update(id, { ...change, lines, submittedAt, ...(isRevived && { abandoned: undefined }) });
    this.#session.emit({ type: "step", step, id, lines: linesOf({ ...before, lines }), reason, cause });
  }

  /** A second try can be the very transaction that the first was waiting for. It is one return, and the later keeps it. */
  #yieldsToTwin(record: ReturnRecord, transaction: string | undefined): boolean {
    const twin = transaction && this.siblingsOf(record).find((other) => other.transaction === transaction);
    if (!twin) return false;
    const [earlier, later] = twin.startedAt < record.startedAt ? [twin, record] : [record, twin];
    if (earlier === twin && !twin.abandoned && !record.abandoned) return false;
    if (earlier.announced) this.#records.update(later.id, { announced: true });
    this.#records.remove(earlier.id);
    return earlier === record;
  }

  /** Reads the items again before an ending shows, so that what stands beside it is true. */
  async #catchUp(record: ReturnRecord, mayRetry: boolean): Promise<void> {
    if (record.account !== this.#session.account || !this.#session.running) return;
    const entries = this.#entriesOf(record);
    await this.#cache.load(entries);
    for (const entry of entries) entry.verdict = undefined;
    if (mayRetry) for (const entry of entries) await dryRunsOf(this.#cache).run(entry);
  }

  #entriesOf({ lines }: ReturnRecord): Entry[] {
    return lines.map(({ item }) => this.#cache.entryOf(item));
  }
}

function notesOf(
  record: ReturnRecord,
  { ticket = record.ticket, transaction, explorerUrl }: RefundProgress,
): Partial<ReturnRecord> {
  return { ticket, transaction, explorerUrl, slow: undefined };
}
