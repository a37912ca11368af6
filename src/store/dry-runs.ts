import type { RefundVerdict } from "../state/derive.js";
import type { RefundPlan } from "../state/types.js";
import type { Cache } from "./cache.js";
import type { Entry } from "./entry.js";
import { isHidden } from "./page.js";
import { isSame } from "./plain-data.js";
import { isInFlight } from "./returns/record.js";

const AT_ONCE = 4;
// An escrow can empty and a lock can lift with no change in the facts.
const RECHECKS_PER_POLL = 0.25;
const OLD_AFTER = 120_000;

/** Made on first need, so that a page of badges does not bundle them. */
export function dryRunsOf(cache: Cache): DryRuns {
  if (!cache.dryRuns) {
    cache.dryRuns = new DryRuns(cache);
    for (const entry of cache.entries.values()) cache.dryRuns.consider(entry);
  }
  return cache.dryRuns;
}

/** Finds out whether a holder's return would work: for visible buttons only, a few at a time, each on its own. */
export class DryRuns {
  readonly #host: Cache;
  readonly #waiting = new Set<Entry>();
  readonly #running = new Set<Entry>();
  #allowance = AT_ONCE;

  constructor(host: Cache) {
    this.#host = host;
  }

  /** A button has come into view. */
  want(entry: Entry): void {
    if (!entry.verdict || isOld(entry)) this.#enqueue(entry);
  }

  /** Starts a dry run if the entry now lacks one. */
  consider(entry: Entry): void {
    if (entry.checkers && !entry.verdict) this.#enqueue(entry);
  }

  /** Runs again while the old verdict stands; with no button to run for, forgets it. */
  renew(entry: Entry): void {
    if (entry.checkers) return this.#enqueue(entry);
    entry.verdict = undefined;
    this.#host.changed(entry);
  }

  /**
   * After a poll: tries the failed ones again, and the oldest of those that a new block may have overturned.
   * It saves up while the chain is quiet, and on a busy one costs the same however many buttons there are.
   */
  recheck(): void {
    const judged = [...this.#host.chains.values()].flatMap(({ watched }) =>
      [...watched].filter((entry) => entry.verdict && isOnShow(entry) && this.#isWorthRunning(entry)),
    );
    for (const entry of judged) if (entry.verdict === "unavailable") this.#enqueue(entry);
    this.#allowance = Math.min(this.#allowance + RECHECKS_PER_POLL, AT_ONCE);
    const due = judged.filter(isOld).sort((a, b) => a.checkedAt - b.checkedAt);
    for (const entry of due.slice(0, Math.floor(this.#allowance))) {
      this.#allowance--;
      this.#enqueue(entry);
    }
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
    // An outage takes a button away, but does not lift a refusal.
    const unsure = typeof entry.verdict === "object" ? entry.verdict : "unavailable";
    const passed = plan?.calls.length ? "eligible" : unsure;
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

  #isWorthRunning(entry: Entry): boolean {
    return (
      this.#isHeldAndOpen(entry) &&
      entry.facts?.window?.opens === undefined &&
      !isInFlight(this.#host.records.latest(entry.key))
    );
  }

  #enqueue(entry: Entry): void {
    if (this.#running.has(entry) || !this.#isWorthRunning(entry)) return;
    this.#waiting.add(entry);
    this.#pump();
  }

  #pump(): void {
    for (const entry of this.#waiting) {
      if (this.#running.size >= AT_ONCE || !this.#host.session.running || isHidden()) return;
      this.#waiting.delete(entry);
      if (!isOnShow(entry)) continue;
      this.#running.add(entry);
      void this.run(entry).then(() => {
        this.#running.delete(entry);
        this.consider(entry);
        this.#pump();
      });
    }
  }
}

function isOld(entry: Entry): boolean {
  return entry.height > entry.checkedIn || performance.now() - entry.checkedAt > OLD_AFTER;
}

/** A refusal shows in badges and lists too, long after its button has gone. */
function isOnShow({ verdict, checkers }: Entry): boolean {
  return checkers > 0 || typeof verdict === "object";
}
