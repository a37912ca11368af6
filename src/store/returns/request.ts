import { deriveRefundState } from "../../state/derive.js";
import { deriveOutcome } from "../../state/outcome.js";
import { RefundError } from "../../state/error.js";
import { scaleQuote } from "../../state/payout.js";
import { linesOfPlan } from "../../state/plan.js";
import type {
  RefundAmount,
  RefundCall,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundState,
  RefundWarning,
  RefundWindow,
} from "../../state/types.js";
import { callHost } from "../session.js";
import type { RequestReturnOptions } from "../types.js";
import { dateOf } from "./records.js";
import { prompt, type PromptParts, requireAcknowledged } from "./prompt.js";
import { attemptOf, isInFlight, linesOf, type RecordLine } from "./record.js";

// Stands in where the item was not read first. It promises nothing.
const UNREAD: RefundWindow = { status: "none", deadline: null };

export interface ReturnParts extends PromptParts {
  /** Resolves when the return is no longer in flight, or the store stops. */
  settled(id: string): Promise<void>;
}

/** Takes a plan through the wallet, one signature after another, and gives each line's ending. */
export async function requestReturn(
  parts: ReturnParts,
  plan: RefundPlan,
  { acknowledged, onProgress }: RequestReturnOptions,
): Promise<RefundState[]> {
  const { session, cache, records } = parts;
  const accepted = acknowledged === true ? plan.warnings : acknowledged || [];
  requireAcknowledged(plan, accepted);
  if (!session.wallet) throw new RefundError("no-wallet", "A return needs a wallet to sign it. Pass `wallet`.");
  const account = plan.account ?? session.account;
  if (!account) throw new RefundError("no-account", "The wallet has no account. Connect it first.");

  records.syncAll();
  const request = new ReturnRequest(parts, account, accepted);
  const lines = linesOfPlan(plan);
  const refusals = new Map(plan.refused.map(({ line, reason }) => [cache.keyOf(line.item), reason]));
  await request.run(plan.calls, (current, total) => callHost(onProgress, { current, total }));

  const unread = lines.map(({ item }) => cache.entryOf(item)).filter(({ facts }) => !facts);
  if (unread.length && session.running) await cache.load(unread);
  return lines.map((line) => request.endingOf(line, refusals.get(cache.keyOf(line.item))));
}

class ReturnRequest {
  readonly #parts: ReturnParts;
  readonly #account: string;
  readonly #accepted: readonly RefundWarning[];
  /** The record that answers for each item: this request's own, or one that was already under way. */
  readonly #idByKey = new Map<string, string>();
  readonly #knownAtStart: Set<string>;

  constructor(parts: ReturnParts, account: string, accepted: readonly RefundWarning[]) {
    this.#parts = parts;
    this.#account = account;
    this.#accepted = accepted;
    this.#knownAtStart = new Set(parts.records.all().map(({ id }) => id));
  }

  async run(calls: RefundCall[], onTurn: (current: number, total: number) => void): Promise<void> {
    const { records, settled } = this.#parts;
    // Claimed before the first await, so that a second click finds them taken.
    const turns = calls.map((call) => ({ call, id: this.#claim(call) }));
    try {
      for (const [index, { call, id }] of turns.entries()) {
        if (!id || !isInFlight(records.get(id))) continue;
        onTurn(index + 1, turns.length);
        const ended = settled(id);
        // A wallet may never answer, and the return may land all the same.
        await Promise.race([this.#prompt(id, call).then(() => ended), ended]);
        const record = records.get(id);
        if (!record || record.abandoned || !this.#parts.session.running) break;
      }
    } finally {
      for (const { id } of turns) {
        const record = id && records.get(id);
        if (record && record.ticket === undefined && isInFlight(record)) records.remove(id);
      }
    }
    await Promise.all([...new Set(this.#idByKey.values())].map(settled));
  }

  endingOf({ item }: RefundLine, refusal: RefundReason | undefined): RefundState {
    const { cache, records } = this.#parts;
    const entry = cache.entryOf(item);
    const inputs = cache.inputsOf(entry, item.terms);
    const window = entry.facts?.window ?? UNREAD;
    const claimed = records.get(this.#idByKey.get(entry.key) ?? "");
    const record = (claimed?.abandoned && records.latest(entry.key)) || claimed;
    const own = record && { ...attemptOf(record, entry.key, entry.height), dismissed: false };
    const attempt = own ?? (refusal && { step: "rejected" as const, reason: refusal, window });
    // After a partial return the item is open again, but the line has completed.
    if (attempt?.step === "completed") return deriveOutcome(attempt);
    const state = deriveRefundState({ ...inputs, attempt: attempt ?? inputs.attempt });
    return typeof state === "string"
      ? deriveOutcome(attempt ?? { step: "rejected", reason: "no-connection", window })
      : state;
  }

  #prompt(id: string, call: RefundCall): Promise<void> {
    const { lines } = this.#parts.records.get(id)!;
    return prompt(this.#parts, { id, call, accepted: this.#accepted, yields: () => this.#joinRivals(lines, id) });
  }

  /** Shows the call as pending, unless one of its items already is. */
  #claim(call: RefundCall): string | undefined {
    const { records, session } = this.#parts;
    const lines = call.lines.map((line) => this.#recordLine(line, call.payout));
    if (this.#joinRivals(lines)) return undefined;
    const earlier = lines.flatMap(({ key }) => records.of(key, this.#account));
    const startedAt = earlier.reduce((last, record) => Math.max(last, dateOf(record) + 1), Date.now());
    const id = crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
    const record = { id, revision: 0, account: this.#account, lines, payout: call.payout, startedAt };
    records.add({ ...record, step: "signing" });
    for (const { key } of lines) {
      this.#idByKey.set(key, id);
      records.dismiss(key, this.#account);
    }
    session.emit({ type: "step", step: "signing", id, lines: linesOf(records.get(id)!) });
    return id;
  }

  /** A rival is in flight, or reached a wallet since this request began, perhaps in another tab. */
  #joinRivals(lines: RecordLine[], ownId?: string): boolean {
    let isTaken = false;
    for (const { key } of lines) {
      const rival = this.#parts.records.of(key, this.#account).find((record) => {
        if (record.id === ownId) return false;
        return isInFlight(record) || (record.ticket !== undefined && !this.#knownAtStart.has(record.id));
      });
      if (rival) this.#idByKey.set(key, rival.id);
      isTaken ||= !!rival;
    }
    return isTaken;
  }

  #recordLine({ item, quantity }: RefundLine, payout: RefundAmount | null): RecordLine {
    const { key, facts } = this.#parts.cache.entryOf(item);
    const { quote, returnable, window } = facts ?? {};
    const scaled = quote && returnable && quantity ? scaleQuote(quote, quantity, returnable.value) : quote;
    const share = scaled?.currency === payout?.currency ? scaled?.value : undefined;
    return { key, item: keepsake(item), quantity, share, window: window ?? UNREAD };
  }
}

/** Only what a list of returns shows: a host's item may carry anything, and an inline image could fill the storage. */
export function keepsake({ chainId, contract, tokenId, name, image }: RefundItem): RefundItem {
  const item: RefundItem = { chainId, contract };
  if (tokenId !== undefined) item.tokenId = tokenId;
  if (typeof name === "string") item.name = name.slice(0, 200);
  if (typeof image === "string" && image.length <= 2_000) item.image = image;
  return item;
}
