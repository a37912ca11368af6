import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { RefundError, toRefundError } from "../state/error.js";
import { blockerOf } from "../state/select.js";
import type { RefundLine, RefundPlan, RefundReason, RefundState } from "../state/types.js";
import { schedule } from "../store/scheduler.js";
import type { RefundResult, RefundStore } from "../store/types.js";
import { requireStore, useSettings } from "./context.js";
import { lineName, type QuantityField, useQuantities } from "./use-quantities.js";
import { useRefunds } from "./use-refunds.js";

const TYPING_PAUSE = 200;

export interface UseReturnFlowOptions {
  /** While false, as for a closed dialog, nothing is dry-run and the buyer's input is cleared. Default: true. */
  enabled?: boolean;
}

export interface ReturnFlow {
  /** `idle`: disabled, not connected, or a quantity needs mending. */
  status: "idle" | "checking" | "ready" | "unavailable" | "sending";
  /** For the lines and quantities as they now stand, never for earlier ones. */
  plan?: RefundPlan;
  error?: RefundError;
  results: RefundResult[];
  /** One for each line that is divisible, at that line's index. */
  quantities: (QuantityField | undefined)[];
  /** Of the plan's warnings. It lapses when the plan changes. */
  acknowledged: boolean;
  setAcknowledged(acknowledged: boolean): void;
  needsWallet: boolean;
  canConfirm: boolean;
  /** Resolves to each line's ending, or to nothing if the buyer must look again first. Never rejects. */
  confirm(): Promise<RefundState[] | undefined>;
  recheck(): void;
  /** While sending: which signature's turn it is. */
  progress?: { current: number; total: number };
}

interface Sending {
  account: string | null;
  names: Set<string>;
  progress: NonNullable<ReturnFlow["progress"]>;
}

/** A return from quantity to signature. ConfirmModal is this hook and markup. */
export function useReturnFlow(lines: readonly RefundLine[], { enabled = true }: UseReturnFlowOptions = {}): ReturnFlow {
  const settings = useSettings();
  const store = requireStore(settings);
  const account = useSyncExternalStore(store.subscribe, store.account, () => null);
  const results = useRefunds(lines.map(({ item }) => item));
  const quantities = useQuantities(lines, results, account, settings.wording);
  const { fields, asked, reset, keep } = quantities;
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ question: string; plan?: RefundPlan; error?: RefundError }>();
  const [acknowledgedPlan, setAcknowledgedPlan] = useState<RefundPlan>();
  const [sending, setSending] = useState<Sending>();
  // The hook may be given other items, or another account, while a return is still out.
  const isOurs = sending?.account === account && lines.some((line) => sending.names.has(lineName(line)));
  const progress = isOurs ? sending.progress : undefined;
  const isSending = isOurs && lines.every((line) => sending.names.has(lineName(line)));

  const obstacles = results.map((result) => (lines.length > 1 ? obstacleOf(result) : undefined));
  const isWaiting = results.some(
    (result, index) => result.status === "loading" || (isInFlight(result) && !obstacles[index]),
  );
  const canAsk = enabled && !!account && !isSending && !fields.some((field) => field?.message);
  const question =
    canAsk && !isWaiting
      ? [
          round,
          account,
          ...asked.map((line, index) => [lineName(line), line.quantity, obstacles[index], standingOf(results[index])]),
        ].join()
      : undefined;

  const latest = useRef({ ...quantities, obstacles });
  useEffect(() => {
    latest.current = { ...quantities, obstacles };
  });
  useEffect(() => {
    if (!enabled) latest.current.reset();
  }, [enabled]);
  useEffect(() => {
    if (question === undefined) return;
    let isCurrent = true;
    const { asked, learn, obstacles } = latest.current;
    const ask = (): void =>
      void previewAround(store, asked, obstacles).then(
        (plan) => isCurrent && (learn(plan), setAnswer({ question, plan })),
        (cause: unknown) => isCurrent && setAnswer({ question, error: toRefundError(cause) }),
      );
    const cancel = latest.current.isEdited ? schedule(TYPING_PAUSE, ask) : void ask();
    return () => {
      isCurrent = false;
      cancel?.();
      setAnswer(undefined);
    };
  }, [store, question]);

  const { plan, error } = (answer?.question === question && answer) || {};
  const acknowledged = !!plan && acknowledgedPlan === plan;
  const needsWallet = !account || !settings.hasWallet;
  const canConfirm = isConfirmable(plan, acknowledged) && !needsWallet && !results.some(mayHaveClosed);
  const recheck = (): void => setRound((count) => count + 1);

  async function confirm(): Promise<RefundState[] | undefined> {
    if (!plan || !canConfirm) return undefined;
    const names = new Set(lines.map(lineName));
    setSending({ account, names, progress: { current: 1, total: plan.calls.length } });
    const update = (next?: Sending["progress"]): void =>
      setSending((current) => (current?.names === names ? next && { ...current, progress: next } : current));
    // A second try must start from the part that was chosen, not from the whole holding.
    keep();
    reset();
    try {
      const refused = plan.refused.filter(({ reason }) => reason !== "in-progress" && reason !== "unreadable");
      return await store.requestReturn({ ...plan, refused }, { acknowledged, onProgress: update });
    } catch (cause) {
      // A new warning shows in the next plan; anything else is a mistake in the set-up.
      if (!(cause instanceof RefundError && cause.code === "unacknowledged")) console.error(cause);
      return undefined;
    } finally {
      update();
    }
  }

  return {
    status: isSending ? "sending" : plan ? "ready" : error ? "unavailable" : canAsk ? "checking" : "idle",
    plan,
    error,
    results,
    quantities: fields,
    acknowledged,
    setAcknowledged: (value) => setAcknowledgedPlan(value ? plan : undefined),
    needsWallet,
    canConfirm,
    confirm,
    recheck,
    progress,
  };
}

export function isConfirmable(plan: RefundPlan | undefined, acknowledged: boolean): boolean {
  return !!plan?.calls.length && (acknowledged || !plan.warnings.length);
}

function isInFlight({ state }: RefundResult): boolean {
  return state?.status === "pending" && state.step !== "completed";
}

/** What keeps one line of several out of the dry run, so that it does not hold up the others. */
function obstacleOf(result: RefundResult): RefundReason | undefined {
  if (isInFlight(result)) return "in-progress";
  const code = result.state ? undefined : result.error?.code;
  return code && code !== "unreachable" && code !== "no-purchase" ? "unreadable" : undefined;
}

async function previewAround(
  store: RefundStore,
  lines: RefundLine[],
  obstacles: (RefundReason | undefined)[],
): Promise<RefundPlan> {
  const plan = await store.preview(lines.filter((_, index) => !obstacles[index]));
  const setAside = obstacles.flatMap((reason, index) => (reason ? { line: lines[index]!, reason } : []));
  return { ...plan, refused: [...plan.refused, ...setAside] };
}

/** An estimate has passed the deadline, and the chain has yet to say. */
function mayHaveClosed({ state, now = 0 }: RefundResult): boolean {
  return state?.window.status === "open" && now > (state.window.deadline?.at ?? Infinity);
}

/** What a plan rests on, so that a change in it asks for a new one. */
function standingOf(result: RefundResult | undefined): unknown[] {
  const state = result?.state;
  return [
    state?.window.status,
    state?.window.opens === undefined,
    state?.isHolder,
    state?.quote?.value,
    state?.returnable?.value,
    state && blockerOf(state),
  ];
}
