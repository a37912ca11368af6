import type { RefundVerdict } from "../state/derive.js";
import type { RefundPlan } from "../state/types.js";
import type { Entry } from "./entry.js";
import { isHidden } from "./page.js";
import { isSame } from "./plain-data.js";
import type { Session } from "./session.js";

export const AT_ONCE = 4;
const OLD_AFTER = 120_000;

export interface DryRunHost {
  session: Session;
  isReturning(entry: Entry): boolean;
  changed(entry: Entry): void;
  reread(entry: Entry): Promise<void>;
}

/** Finds out whether a holder's return would work: for visible buttons only, a few at a time, each on its own. */
export class DryRuns {
  readonly #host: DryRunHost;
  readonly #waiting = new Set<Entry>();
  readonly #running = new Set<Entry>();

  constructor(host: DryRunHost) {
    this.#host = host;
  }

  want(entry: Entry): () => void {
    entry.checkers++;
    if (!entry.verdict || isOld(entry)) this.enqueue(entry);
    return () => {
      if (!--entry.checkers) this.#waiting.delete(entry);
    };
  }

  /** Starts a dry run if the entry now lacks one. */
  consider(entry: Entry): void {
    if (entry.checkers && !entry.verdict) this.enqueue(entry);
  }

  /** Runs again while the old verdict stands; with no button to run for, forgets it. */
  renew(entry: Entry): void {
    if (entry.checkers) return this.enqueue(entry);
    entry.verdict = undefined;
    this.#host.changed(entry);
  }

  /** Runs now, out of turn. Never rejects. */
  async run(entry: Entry): Promise<void> {
    const { session } = this.#host;
    const { account } = session;
    const { height } = entry;
    if (!this.#isHeldAndOpen(entry)) return;
    let plan: RefundPlan | undefined;
    try {
      plan = await session.source.prepare([{ item: entry.item }], { account: account! });
    } catch (cause) {
      if (entry.verdict !== "unavailable") session.report(cause, entry.item);
    }
    if (account === session.account && this.#isHeldAndOpen(entry)) this.judge(entry, plan, height);
  }

  /** Keeps what a plan for all of one item says of it. No plan: the dry run failed. `height` was known as it began. */
  judge(entry: Entry, plan: RefundPlan | undefined, height = entry.height): void {
    const refusal = plan?.refused[0];
    const passed = plan?.calls.length ? "eligible" : "unavailable";
    const verdict: RefundVerdict = refusal ? { blocked: refusal.reason } : passed;
    const isNews = !isSame(verdict, entry.verdict);
    entry.verdict = verdict;
    entry.checkedAt = performance.now();
    entry.checkedIn = height;
    if (!isNews) return;
    this.#host.changed(entry);
    if (!refusal) return;
    this.#host.session.emit({ type: "blocked", item: entry.item, reason: refusal.reason, cause: refusal.cause });
    // The facts said that it would work, so they may be out of date.
    void this.#host.reread(entry);
  }

  /** With no window on the chain, the item's `terms` may show one. */
  #isHeldAndOpen({ facts, account }: Entry): boolean {
    const isHeld = !!account && account === this.#host.session.account && !!facts?.isHolder;
    return isHeld && (!facts.window || facts.window.status === "open");
  }

  isWorthRunning(entry: Entry): boolean {
    return this.#isHeldAndOpen(entry) && entry.facts?.window?.opens === undefined && !this.#host.isReturning(entry);
  }

  enqueue(entry: Entry): void {
    if (this.#running.has(entry) || !this.isWorthRunning(entry)) return;
    this.#waiting.add(entry);
    this.#pump();
  }

  #pump(): void {
    for (const entry of this.#waiting) {
      if (this.#running.size >= AT_ONCE || !this.#host.session.running || isHidden()) return;
      this.#waiting.delete(entry);
      this.#running.add(entry);
      void this.run(entry).then(() => {
        this.#running.delete(entry);
        this.consider(entry);
        this.#pump();
      });
    }
  }
}

export function isOld(entry: Entry): boolean {
  return entry.height > entry.checkedIn || performance.now() - entry.checkedAt > OLD_AFTER;
}
