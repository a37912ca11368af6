import type { RefundProgress } from "../../state/source.js";
import { schedule } from "../scheduler.js";
import { isHidden } from "../page.js";
import type { Session } from "../session.js";
import type { ReturnRecords } from "./records.js";
import { isOverdue, isWorthChecking, pauseOf } from "./check-interval.js";
import { isInFlight, type ReturnRecord } from "./record.js";
import type { Recorder } from "./recorder.js";

/** Keeps asking the source about each return until it has ended for good. */
export class Tracker {
  readonly #session: Session;
  readonly #records: ReturnRecords;
  readonly #recorder: Recorder;
  /** By id: how to cancel the next check, or nothing while one is under way. */
  readonly #following = new Map<string, (() => void) | undefined>();
  /** Prompts that no page is waiting on any more. */
  readonly #orphans = new Set<string>();
  /** By id: how many checks in a row have failed. */
  readonly #failures = new Map<string, number>();

  constructor(session: Session, records: ReturnRecords, recorder: Recorder) {
    this.#session = session;
    this.#records = records;
    this.#recorder = recorder;
  }

  /** Checks now on all that the present account has unsettled. */
  resume(): void {
    for (const { id, account, step, ticket } of this.#records.all()) {
      if (account !== this.#session.account || ticket === undefined) continue;
      if (step === "signing" && !this.#following.has(id)) this.#orphans.add(id);
      this.follow(id, 0);
    }
  }

  follow(id: string, delay?: number): void {
    const record = this.#records.get(id);
    const isBeingChecked = this.#following.has(id) && !this.#following.get(id);
    if (isBeingChecked) return;
    this.#following.get(id)?.();
    this.#following.delete(id);
    if (!record || !this.#session.running || !isWorthChecking(record)) return;
    const pause = delay ?? pauseOf(record, this.#failures.get(id) ?? 0);
    this.#following.set(
      id,
      schedule(pause, () => void this.#visit(id)),
    );
  }

  orphan(id: string): void {
    this.#orphans.add(id);
    if (this.#records.get(id)?.step === "signing") this.#records.update(id, { slow: true });
    this.follow(id, 0);
  }

  stop(): void {
    for (const [id, cancel] of this.#following) {
      cancel?.();
      if (cancel) this.#following.delete(id);
    }
  }

  async #visit(id: string): Promise<void> {
    this.#following.set(id, undefined);
    try {
      const record = this.#records.sync(id);
      if (record && isWorthChecking(record) && (isInFlight(record) || !isHidden())) await this.#check(record);
    } finally {
      this.#following.delete(id);
      this.follow(id);
    }
  }

  async #check(record: ReturnRecord): Promise<void> {
    const { id } = record;
    const progress = await this.#ask(record);
    // The wallet or another tab may have said more while the source was being asked.
    const current = this.#records.sync(id);
    if (!this.#session.running || !current || current.ticket !== record.ticket || current.step !== record.step) return;

    if (progress && !this.#isAnothers(current, progress)) await this.#recorder.note(id, progress);
    const noted = this.#records.get(id);
    const isOrphan = noted?.step === "signing" && this.#orphans.has(id) && !this.#records.asking.has(id);
    if (isOrphan || (noted && isOverdue(noted))) this.#records.update(id, { slow: true });
    await this.#recorder.announce(id);
  }

  /** With no word from the wallet, what the source found is only a like call, and may be another try's. */
  #isAnothers(record: ReturnRecord, { step }: RefundProgress): boolean {
    if (record.step !== "signing" || step === "signing") return false;
    // The prompt that is open here can still be approved.
    if (step === "rejected" && this.#records.asking.has(record.id)) return true;
    if (!record.abandoned) return false;
    this.#records.syncAll();
    const goods = ({ lines }: ReturnRecord): string => lines.map(({ key, quantity }) => [key, quantity]).join();
    return this.#recorder.siblingsOf(record).some((other) => isInFlight(other) && goods(other) === goods(record));
  }

  async #ask(record: ReturnRecord): Promise<RefundProgress | undefined> {
    const session = this.#session;
    const { id } = record;
    const context = {
      wallet: record.account === session.account ? session.wallet : undefined,
      taken: this.#recorder.siblingsOf(record).flatMap(({ transaction }) => transaction ?? []),
    };
    try {
      const progress = await session.source.check(record.ticket!, context);
      this.#failures.delete(id);
      return progress;
    } catch (cause) {
      const failures = this.#failures.get(id) ?? 0;
      if (!failures) session.report(cause, record.lines[0]?.item);
      this.#failures.set(id, failures + 1);
      return undefined;
    }
  }
}
