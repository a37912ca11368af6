import { RefundError } from "../../state/error.js";
import { totalByCurrency } from "../../state/payout.js";
import { sharedReasonOf } from "../../state/plan.js";
import type { RefundSending } from "../../state/source.js";
import type { RefundCall, RefundPlan, RefundReason, RefundWarning } from "../../state/types.js";
import type { Cache } from "../cache.js";
import type { Session } from "../session.js";
import type { ReturnRecords } from "./records.js";
import { preview } from "./preview.js";
import { isInFlight, linesOf, type ReturnRecord } from "./record.js";
import type { Recorder } from "./recorder.js";
import { exclusively } from "./tab-lock.js";
import type { Tracker } from "./tracker.js";

export interface PromptParts {
  session: Session;
  cache: Cache;
  records: ReturnRecords;
  recorder: Recorder;
  tracker: Tracker;
}

interface Turn {
  id: string;
  call: RefundCall;
  accepted: readonly RefundWarning[];
  /** Whether another return of one of the items has got there first. */
  yields(): boolean;
}

/** One signature: the last dry run, the stored intent, and the wallet, in that order. */
export async function prompt(parts: PromptParts, { id, call: planned, accepted, yields }: Turn): Promise<void> {
  const { session, cache, records, recorder } = parts;
  const { account } = records.get(id)!;
  const withdraws = (): boolean => {
    records.syncAll();
    const isMoot = !session.running || !isInFlight(records.get(id)) || yields();
    if (isMoot) records.remove(id);
    return isMoot;
  };
  const refuse = async (reason: RefundReason, cause?: unknown): Promise<void> => {
    // Another tab's return of the same item is the likeliest cause, and is no failure.
    if (!withdraws()) await recorder.refuse(id, reason, cause);
  };
  if (session.account !== account) return refuse("wrong-account");

  let call: RefundCall & { ticket: string };
  try {
    const fresh = await preview(cache, planned.lines);
    const [refusal] = fresh.refused;
    if (refusal) return await refuse(sharedReasonOf(fresh) ?? "amount-changed", refusal.cause);
    if (fresh.calls.length !== 1 || hasFallen(planned, fresh)) return await refuse("amount-changed");
    requireAcknowledged(fresh, accepted);
    call = { ...fresh.calls[0]!, ticket: await session.source.intend(fresh.calls[0]!) };
  } catch (cause) {
    if (cause instanceof RefundError && cause.code === "unacknowledged") throw cause;
    session.report(cause, planned.lines[0]?.item);
    return refuse("no-connection", cause);
  }

  const wallet = await exclusively("returns", () => {
    if (withdraws() || session.account !== account || !session.wallet) return undefined;
    records.asking.add(id);
    records.update(id, { ticket: call.ticket, startedAt: Math.max(Date.now(), records.get(id)!.startedAt) });
    return session.wallet;
  });
  if (!wallet) return refuse("wrong-account");

  const asked = records.get(id)!;
  let answer: RefundSending | undefined;
  try {
    answer = await session.source.send(call, wallet);
  } catch (cause) {
    session.report(cause, call.lines[0]?.item);
  }
  return hear(parts, asked, answer);
}

/** No answer: the wallet failed in a way that proves nothing. */
async function hear(parts: PromptParts, asked: ReturnRecord, answer: RefundSending | undefined): Promise<void> {
  const { session, records, recorder, tracker } = parts;
  const { id } = asked;
  const record = records.sync(id);
  records.asking.delete(id);
  if (!answer) return tracker.orphan(id);

  if (typeof answer === "object" && "ticket" in answer) {
    // It was merged with a second try, and has now gone out by itself after all.
    if (!record) records.add({ ...asked, abandoned: true });
    if (record?.step !== "completed") await recorder.note(id, { ...answer, step: "submitted" });
    return tracker.follow(id, 0);
  }
  // The chain has shown the return under way, whatever this prompt was told.
  if (record?.step !== "signing") return;
  if (answer !== "declined" && !record.abandoned) return recorder.refuse(id, answer.unsent, answer.cause);
  records.remove(id);
  session.emit({ type: "step", step: "declined", id, lines: linesOf(record) });
}

export function hasFallen({ payout }: Pick<RefundCall, "payout">, fresh: RefundPlan): boolean {
  if (!payout) return false;
  const total = totalByCurrency(fresh.calls.map((call) => call.payout)).find((sum) => sum.currency === payout.currency);
  return !total || total.value < payout.value;
}

export function requireAcknowledged({ warnings }: RefundPlan, accepted: readonly RefundWarning[]): void {
  const open = warnings.filter((warning) => !accepted.includes(warning));
  if (!open.length) return;
  throw new RefundError(
    "unacknowledged",
    `A return was held back: show the buyer the warning (${open.join(", ")}), then pass { acknowledged: true }.`,
  );
}
