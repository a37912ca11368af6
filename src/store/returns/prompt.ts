import { agreedOf, isBelow } from "../../state/attempt.js";
import { RefundError } from "../../state/error.js";
import { sharedReasonOf } from "../../state/plan.js";
import { pauseOf, type ReturnRecord, type ReturnTerms } from "../../state/return-record.js";
import type { RefundSending } from "../../state/source.js";
import type {
  RefundAmount,
  RefundCall,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundWarning,
} from "../../state/types.js";
import { endingBy, preview, previewRest, readAgain, type ReturnCache } from "./preview.js";
import { exclusively } from "./storage.js";
import type { Tracker } from "./tracker.js";

export interface Prompt {
  id: string;
  /** With the host's own items, of which a record keeps only a part. */
  lines: RefundLine[];
  /** Only take the approval back. */
  revoke?: boolean;
  /** A new warning is thrown, as nothing has happened yet that the caller must hear of. */
  mayThrow: boolean;
  /** Whether another return of one of the items has got there first. */
  hasRival(): boolean;
  onDecline(): void;
}

interface Refusal {
  reason: RefundReason;
  cause?: unknown;
  due?: RefundAmount;
  /** A warning has arisen that the buyer has not seen. */
  unacknowledged?: RefundError;
}

/** One signature: the last dry run, the stored intent, and the wallet, in that order. */
export async function prompt(cache: ReturnCache, tracker: Tracker, turn: Prompt): Promise<void> {
  const { session, records } = cache;
  const { id, lines, revoke } = turn;
  const record = records.get(id)!;
  const { account } = record;
  const isCurrent = (): boolean => {
    const current = records.sync(id);
    return session.running && current?.step === record.step && current.prompts === record.prompts;
  };
  const withdraws = (): boolean => {
    records.syncAll();
    if (!isCurrent()) return true;
    if (!turn.hasRival() && !records.get(id)!.abandoned) return false;
    if (pauseOf(record)) records.dispatch(id, { type: "stopped" });
    else records.remove(id);
    return true;
  };
  const refuse = async ({ reason, cause, due }: Refusal): Promise<void> => {
    // Another tab's return of the same item is the likeliest cause, and is no failure.
    if (withdraws()) return;
    if (reason !== "no-connection") await readAgain(cache, record, true);
    if (!withdraws()) records.dispatch(id, { type: "refused", reason, due }, cause);
  };
  if (session.account !== account) return refuse({ reason: "wrong-account" });

  let checked: (RefundCall & { ticket: string }) | Refusal;
  try {
    const isLater = pauseOf(record) || isPastReturn(record);
    const fresh = await (isLater ? previewRest(cache, record, revoke) : preview(cache, lines));
    const ending = await endingBy(cache, record, fresh);
    // The last reading may still show the claim.
    if (ending?.isUndone) await readAgain(cache, record, true);
    if (ending && isCurrent()) return records.dispatch(id, ending);
    const call = lastCheck(record, fresh, revoke);
    checked = "reason" in call ? call : { ...call, ticket: await session.source.intend(call) };
  } catch (cause) {
    session.report(cause, lines[0]?.item);
    checked = { reason: "no-connection", cause };
  }
  if ("reason" in checked) {
    if (checked.unacknowledged && turn.mayThrow) throw checked.unacknowledged;
    return refuse(checked);
  }

  const call = checked;
  const wallet = await exclusively("returns", () => {
    if (withdraws() || session.account !== account || !session.wallet) return undefined;
    records.prompting.set(id, (record.prompts ?? 0) + 1);
    records.dispatch(id, { type: "asked", ticket: call.ticket, call });
    return session.wallet;
  });
  if (!wallet) return refuse({ reason: "wrong-account" });

  const asked = records.get(id)!;
  let answer: RefundSending | undefined;
  try {
    answer = await session.source.send(call, wallet);
  } catch (cause) {
    const message = "The wallet failed, and may or may not have sent the transaction. See `cause`.";
    session.report(
      cause instanceof RefundError ? cause : new RefundError("wallet-failed", message, { cause }),
      lines[0]?.item,
    );
  }
  if (answer === "declined") turn.onDecline();
  return takeAnswer(cache, tracker, asked, answer);
}

/** No answer: the wallet failed in a way that proves nothing. */
async function takeAnswer(
  cache: ReturnCache,
  tracker: Tracker,
  asked: ReturnRecord,
  answer?: RefundSending,
): Promise<void> {
  const { records } = cache;
  const { id, prompts } = asked;
  // While it still counts as open here, so that another tab's deletion cannot drop it.
  const record = records.sync(id);
  if (records.prompting.get(id) === prompts) records.prompting.delete(id);
  // The chain has shown this transaction, and the return has moved on to its next.
  if (record && record.prompts !== prompts) return;

  if (typeof answer === "object" && "ticket" in answer) {
    // It was merged with a second try, and has now gone out by itself after all.
    if (!record) records.save({ ...asked, pauses: undefined, abandoned: true });
    if (record?.step !== "completed" && record?.step !== "paused") tracker.report(id, { ...answer, step: "submitted" });
    return tracker.follow(id, 0);
  }
  // The chain has shown the return under way, whatever this prompt was told.
  if (record?.step !== "signing") return;
  if (!answer) {
    records.dispatch(id, { type: "overdue" });
    return tracker.follow(id, 0);
  }
  if (answer === "declined" || record.abandoned) return records.dispatch(id, { type: "declined" });
  if (answer.unsent !== "no-connection") await readAgain(cache, record, true);
  records.dispatch(id, { type: "refused", reason: answer.unsent }, answer.cause);
}

/** The item has gone back or been asked to, and only the money or an approval is left to see to. */
function isPastReturn(record: ReturnRecord): boolean {
  return pauseOf(record)?.returned ?? record.action === "claim";
}

/** Holds the dry run that is made just before the wallet is asked to what the buyer agreed. */
function lastCheck(record: ReturnRecord, fresh: RefundPlan, revoke?: boolean): RefundCall | Refusal {
  const [call] = fresh.calls;
  const [refusal] = fresh.refused;
  if (refusal) return { reason: sharedReasonOf(fresh) ?? "amount-changed", cause: refusal.cause };
  if (!call || fresh.calls.length > 1) return { reason: "amount-changed" };

  const { actions = ["return"] } = call;
  // The approval has gone. A reorg may only have put it off, so it is not asked for twice.
  const next = pauseOf(record)?.next[0];
  if (next && next !== "approve" && actions[0] === "approve") return { reason: "no-connection" };
  if (isPastReturn(record)) {
    if (actions.includes("return")) return { reason: "unknown" };
    // The buyer can only gain by a claim, so a lower sum is refused once, to be shown, and then sent.
    const due = record.due ?? agreedOf(record);
    const hasFallen = actions[0] === "claim" && due && call.payout && isBelow(call.payout, due);
    return hasFallen ? { reason: "amount-changed", due: call.payout! } : call;
  }
  if (revoke) return actions.every((action) => action === "revoke") ? call : { reason: "unknown" };

  const reason = changeSince(record, { ...call, payout: call.current ?? call.payout });
  if (reason) return { reason };
  const unacknowledged = unacknowledgedIn(fresh, record.accepted ?? []);
  if (!unacknowledged) return call;
  const isFeeOnly = !unacknowledgedIn(fresh, [...(record.accepted ?? []), "fee-exceeds-refund"]);
  return { reason: isFeeOnly ? "fee-changed" : "amount-changed", unacknowledged };
}

/** What has become worse than the buyer agreed to. */
export function changeSince(agreed: ReturnTerms, { payout, fee }: RefundCall): RefundReason | undefined {
  if (agreed.payout && isBelow(payout, agreed.payout)) return "amount-changed";
  if (!agreed.fee || !fee || fee.value <= 2n * agreed.fee.value) return undefined;
  // Fees move with every block, and one of a thousandth of the refund is not worth a second look.
  return payout?.currency === fee.currency && fee.value * 1_000n <= payout.value ? undefined : "fee-changed";
}

export function unacknowledgedIn(
  { warnings }: RefundPlan,
  accepted: readonly RefundWarning[],
): RefundError | undefined {
  const open = warnings.filter((warning) => !accepted.includes(warning));
  if (!open.length) return undefined;
  return new RefundError(
    "unacknowledged",
    `A return was held back: show the buyer the warning (${open.join(", ")}), then pass { acknowledged: true }.`,
  );
}
