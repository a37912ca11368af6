import { useEffect, useState } from "react";
import { RefundError } from "../state/error.js";
import { blockerOf } from "../state/select.js";
import type {
  RefundDisplayState,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundState,
} from "../state/types.js";
import type { RefundResult, RefundStore } from "../store/types.js";
import { requireStore, useSettings } from "./context.js";
import { describeFlow, describeGivenState, type ReturnFlowState, type ReturnFlowText } from "./describe-flow.js";
import { fixedWatcher } from "./fixed-watcher.js";
import { useAccount } from "./use-account.js";
import { usePreview } from "./use-preview.js";
import { useQuantities } from "./use-quantities.js";
import { useRefundCopy } from "./use-refund-copy.js";
import { useResults } from "./use-refunds.js";

const TYPING_PAUSE = 200;

export interface UseReturnFlowOptions {
  /** While false, as for a closed dialog, nothing is dry-run and the buyer's input is cleared. Default: true. */
  enabled?: boolean;
  /** The host's own note, such as the buyer's reason. It is kept with the return and its events. Default: none. */
  note?: string;
}

export interface ReturnFlow extends ReturnFlowState {
  /** All the dialog's words, in the provider's language. */
  text: ReturnFlowText;
}

/** What stands in for the store in the controlled form. */
export interface GivenFlow {
  state: RefundDisplayState;
  now?: number;
  plan?: RefundPlan;
}

interface Sending {
  account: string | null;
  keys: Set<string>;
  progress: NonNullable<ReturnFlow["progress"]>;
}

/**
 * A return from quantity to signature. ReturnDialog is this hook and markup.
 *
 * @example
 * const flow = useReturnFlow([{ item }]);
 * return <button disabled={!flow.canConfirm} onClick={flow.confirm}>{flow.text.totals.join(" + ")}</button>;
 */
export function useReturnFlow(lines: readonly RefundLine[], options: UseReturnFlowOptions = {}): ReturnFlow {
  return useFlow(lines, options, undefined);
}

/** Live, or with `given`, controlled: then nothing is read or sent. */
export function useFlow(
  lines: readonly RefundLine[],
  { enabled = true, note }: UseReturnFlowOptions,
  given: GivenFlow | undefined,
): ReturnFlow {
  const settings = useSettings();
  const wording = useRefundCopy();
  const store = given ? undefined : requireStore(settings);
  const { account, needsWallet: hasNoWallet } = useAccount();
  const keyOf = (item: RefundItem): string => store?.key(item) ?? `${lines.findIndex((l) => l.item === item)}`;
  const keys = lines.map(({ item }) => keyOf(item));
  const results = useResults(given ? [fixedWatcher(given.state, given.now)] : lines.map((l) => store!.watch(l.item)));
  const quantities = useQuantities(store ? lines : [], results, account, wording, keyOf);
  const { fields, asked, reset } = quantities;
  // eslint-disable-next-line react-hooks/exhaustive-deps -- `reset` only sets state
  useEffect(() => void (enabled || reset()), [enabled]);

  const [sending, setSending] = useState<Sending>();
  // The hook may be given other items, or another account, while a return is still out.
  const sent = sending?.account === account ? sending : undefined;
  const isSending = !!sent && keys.every((key) => sent.keys.has(key));
  // A host's list may drop each item as its return begins, and the count must go on all the same.
  const isCounted = sent && (sent.progress.total > 1 || keys.some((key) => sent.keys.has(key)));

  const [round, setRound] = useState(0);
  const recheck = (): void => setRound((count) => count + 1);
  const leftOut = results.map((result) => reasonToLeaveOut(result, lines.length > 1));
  const canAsk = !!store && enabled && !!account && !isSending && !fields.some((field) => field?.message);
  const planInputs = asked.map(({ quantity }, index) => [
    keys[index],
    quantity,
    leftOut[index],
    planInputsOf(results[index]),
  ]);
  const isReady = canAsk && results.every(({ status }) => status !== "loading");
  const question = isReady ? [round, account, planInputs].join() : undefined;
  const preview = usePreview({
    question,
    quotes: results.map(({ state }) => state?.quote?.value).join(),
    delay: quantities.isEdited ? TYPING_PAUSE : 0,
    ask: () => previewTheRest(store!, asked, leftOut),
    onPlan: quantities.learn,
  });
  const givenNotice = given && describeGivenState(results[0]!, wording);
  const plan = given && !givenNotice ? given.plan : preview.plan;

  // By value: a plan is renewed, and one written inline is new on every render.
  const toAccept = enabled && plan ? [question, acceptedTermsOf(plan)].join() : undefined;
  const [accepted, setAccepted] = useState<string>();
  if (accepted && accepted !== toAccept) setAccepted(undefined);
  const acknowledged = !!toAccept && accepted === toAccept;
  const needsWallet = !!store && hasNoWallet;
  const isAgreed = !!plan?.calls.length && (acknowledged || !plan.warnings.length);
  const canConfirm = isAgreed && !needsWallet && !results.some(mayHaveClosed);

  async function confirm(): Promise<RefundState[] | undefined> {
    if (!plan || !canConfirm) return undefined;
    if (!store) return [];
    if (preview.isStale()) return void recheck();
    const own = new Set(keys);
    setSending({ account, keys: own, progress: { current: 1, total: plan.calls.length } });
    const update = (next?: Sending["progress"]): void =>
      setSending((current) => (current?.keys === own ? next && { ...current, progress: next } : current));
    // A second try must start from the part that was chosen, not from the whole holding.
    quantities.keep();
    reset();
    try {
      const refused = plan.refused.filter(({ reason }) => reason !== "in-progress" && reason !== "unreadable");
      return await store.requestReturn({ ...plan, refused }, { acknowledged, note, onProgress: update });
    } catch (cause) {
      // A new warning shows in the next plan; anything else is a mistake in the set-up.
      if (!(cause instanceof RefundError && cause.code === "unacknowledged")) console.error(cause);
      return undefined;
    } finally {
      update();
    }
  }

  const flow: ReturnFlowState = {
    status: isSending ? "sending" : plan ? "ready" : preview.error ? "unavailable" : canAsk ? "checking" : "idle",
    plan,
    error: preview.error,
    results,
    quantities: fields,
    acknowledged,
    setAcknowledged: (value) => setAccepted(value ? toAccept : undefined),
    needsWallet,
    canConfirm,
    confirm,
    recheck,
    progress: isCounted ? sent.progress : undefined,
  };
  return { ...flow, text: describeFlow(flow, { lines, keyOf, isGiven: !!given, givenNotice }, wording) };
}

/** What the buyer accepts along with the warnings. A refund that is known to fall is not news each time that it does. */
function acceptedTermsOf({ warnings, calls }: RefundPlan): unknown[] {
  return [warnings, calls.map(({ payout, atLeast }) => [atLeast || payout?.value, payout?.currency])];
}

/** What keeps a line out of the dry run, so that it does not hold up the dialog or the other lines. */
function reasonToLeaveOut({ state, error }: RefundResult, isOneOfSeveral: boolean): RefundReason | undefined {
  if (state) return state.status === "pending" && state.step !== "completed" ? "in-progress" : undefined;
  const isLasting = error && error.code !== "unreachable" && error.code !== "no-purchase";
  return isOneOfSeveral && isLasting ? "unreadable" : undefined;
}

async function previewTheRest(
  store: RefundStore,
  lines: RefundLine[],
  leftOut: (RefundReason | undefined)[],
): Promise<RefundPlan> {
  const plan = await store.preview(lines.filter((_, index) => !leftOut[index]));
  const setAside = leftOut.flatMap((reason, index) => (reason ? { line: lines[index]!, reason } : []));
  return { ...plan, refused: [...plan.refused, ...setAside] };
}

/** An estimate has passed the deadline, and the chain has yet to say. */
function mayHaveClosed({ state, now = 0 }: RefundResult): boolean {
  return state?.window.status === "open" && now > (state.window.deadline?.at ?? Infinity);
}

/** What a plan rests on, so that a change in it asks for a new one. */
function planInputsOf(result: RefundResult | undefined): unknown[] {
  const state = result?.state;
  if (!state) return [];
  const { window, isHolder, returnable } = state;
  return [window.status, window.opens === undefined, isHolder, returnable?.value, blockerOf(state)];
}
