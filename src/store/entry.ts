import type { RefundVerdict } from "../state/derive.js";
import type { RefundError } from "../state/error.js";
import type { RefundFacts, RefundOutlook, RefundPace } from "../state/source.js";
import type { RefundItem } from "../state/types.js";
import { isSame } from "./plain-data.js";
import type { Watcher } from "./watcher.js";

/** All that the store has learnt about one item. */
export class Entry {
  readonly key: string;
  readonly item: RefundItem;
  facts?: RefundFacts;
  error?: RefundError;
  /** The account, block and moment (on the monotonic clock) of the facts. */
  account: string | null = null;
  height = -1;
  readAt = -Infinity;
  /** Reads are numbered, so that a slow answer never overwrites a later one. */
  askedIn = 0;
  answeredIn = 0;

  verdict?: RefundVerdict;
  /** The moment and the block of the verdict. */
  checkedAt = 0;
  checkedIn = -1;
  /** How many visible buttons want a dry run. */
  checkers = 0;
  inspection?: Promise<RefundOutlook>;

  /** One for each `terms` that the item was given with: nearly always one in all. */
  watchers: Watcher[] = [];

  constructor(key: string, item: RefundItem) {
    this.key = key;
    // A copy, because the caller may reuse its object for another item. These three may be a class's getters.
    const { chainId, contract, tokenId } = item;
    this.item = { ...item, chainId, contract, tokenId };
  }

  learn(facts: RefundFacts, account: string | null, height: number, readAt: number): void {
    const old = this.account === account ? this.facts : undefined;
    if (this.verdict && !(old && isSame(groundsOfVerdict(old), groundsOfVerdict(facts)))) this.verdict = undefined;
    this.facts = facts;
    this.error = undefined;
    this.account = account;
    this.height = height;
    this.readAt = readAt;
  }

  /** Moves the dates that were estimated at one pace to where the same blocks fall at another. */
  redate(old: RefundPace, pace: RefundPace): void {
    if (!this.facts?.window) return;
    const window = { ...this.facts.window };
    for (const edge of ["deadline", "opens"] as const) {
      const date = window[edge];
      if (!date?.estimated) continue;
      const block = Math.round((date.at - old.origin) / old.blockTime);
      window[edge] = { at: Math.round(pace.origin + block * pace.blockTime), estimated: true };
    }
    this.facts = { ...this.facts, window };
  }

  /** An outage leaves the last known facts standing; any other error overrules them. */
  fail(error: RefundError, readAt: number): void {
    this.error = error;
    if (error.code === "unreachable") return;
    this.facts = this.verdict = undefined;
    this.readAt = readAt;
  }
}

/** Not the amounts: one that accrues each block would take the button away at every poll. */
function groundsOfVerdict({ window, isHolder, used, returnable }: RefundFacts): unknown {
  return [window?.status, window?.opens !== undefined, isHolder, !!used, !!returnable?.value];
}
