import { fill, formatCount } from "../copy/format.js";
import { describeExpectedSteps, describeItem, describePlan, type PlanText } from "../copy/plan.js";
import { describeReason } from "../copy/reason.js";
import type { RefundWording } from "../copy/types.js";
import { wordsOf } from "../copy/words.js";
import type { RefundError } from "../state/error.js";
import type { RefundItem, RefundLine, RefundPlan, RefundReason, RefundState } from "../state/types.js";
import type { RefundResult } from "../store/types.js";
import type { QuantityField } from "./use-quantities.js";

/** How a return stands, from quantity to signature. */
export interface ReturnFlowState {
  /** `idle`: disabled, not connected, or a quantity needs mending. */
  status: "idle" | "checking" | "ready" | "unavailable" | "sending";
  /** For the lines and quantities as they now stand, never for earlier ones. It is renewed every 30 seconds. */
  plan?: RefundPlan;
  /** Why the status is `unavailable`. */
  error?: RefundError;
  /** One for each line. */
  results: RefundResult[];
  /** One for each line that is divisible, at that line's index. */
  quantities: (QuantityField | undefined)[];
  /** Of the plan's warnings. It lapses when they, the lines or the sum change. */
  acknowledged: boolean;
  setAcknowledged(acknowledged: boolean): void;
  /** No wallet is connected. */
  needsWallet: boolean;
  canConfirm: boolean;
  /** Resolves to each line's ending, or to nothing if the buyer must look again first. Never rejects. */
  confirm(): Promise<RefundState[] | undefined>;
  /** Makes the plan anew. */
  recheck(): void;
  /** While sending: which signature's turn it is. */
  progress?: { current: number; total: number };
}

/** One row of a return. */
export interface ReturnLineText {
  /** For React: the same for every spelling of one item. */
  key: string;
  item: RefundItem;
  name: string;
  /** What this line pays, where that can be told apart from the rest. */
  amount?: string;
  /** Why it cannot be returned. */
  reason?: string;
  /** It is listed apart, as one of several that cannot be returned. */
  isSetApart: boolean;
  /** For a divisible item. */
  quantity?: QuantityField;
}

/** The plan's lists are empty while there is no plan, and `next` while there is no return to make. */
export interface ReturnFlowText extends PlanText {
  title: string;
  lines: ReturnLineText[];
  /** Stands in for the figures while there is no plan. */
  notice?: string;
  /** Why the only line cannot be returned. */
  refusal?: string;
  /** The label of the tick, where there is a warning to accept. */
  acknowledge?: string;
  /** The main button. Left out where there is nothing to do but close. */
  confirm?: { kind: "confirm" | "connect" | "recheck"; label: string };
  cancel: string;
  /** "Return 2 of 3", while several signatures are asked for. */
  progress?: string;
}

/** Why a controlled state cannot be confirmed, whatever plan comes with it. */
interface GivenNotice {
  notice: string;
  /** No dry run or connection would change it. */
  isFinal?: boolean;
}

interface FlowSubject {
  lines: readonly RefundLine[];
  keyOf(item: RefundItem): string;
  isGiven: boolean;
  givenNotice: GivenNotice | undefined;
}

const NO_PLAN = { calls: [], refused: [], warnings: [] };

export function describeFlow(flow: ReturnFlowState, subject: FlowSubject, wording: RefundWording): ReturnFlowText {
  const { plan, status, progress } = flow;
  const { lines, keyOf, isGiven, givenNotice } = subject;
  const words = wordsOf(wording);
  const text = describePlan(plan ?? NO_PLAN, wording);
  const amounts = new Map(text.returnable.map(({ item, amount }) => [keyOf(item), amount]));
  const reasons = new Map(text.refused.map(({ item, reason }) => [keyOf(item), reason]));
  const isRefused = plan?.calls.length === 0;
  const confirm = describeConfirm(flow, wording);
  const next = plan ? text.next : describeExpectedSteps(wording, flow.results[0]?.state?.rules);
  const notices: Partial<Record<typeof status, string>> = {
    checking: words.checking,
    unavailable: words.checkFailed,
    sending: words.termsPending,
    idle: isGiven ? words.amountUnknown : undefined,
  };
  const count = (number: number): string => formatCount(number, wording);
  return {
    ...text,
    title: lines.length > 1 ? words.confirmTitleMany : words.confirmTitle,
    lines: lines.map(({ item }, index) => {
      const key = keyOf(item);
      const [reason, quantity] = [reasons.get(key), flow.quantities[index]];
      // A line with a field stays put, or it would lose focus under the buyer's hands.
      const isSetApart = lines.length > 1 && !!reason && !quantity;
      return { key, item, name: describeItem(item, wording), amount: amounts.get(key), reason, isSetApart, quantity };
    }),
    notice: givenNotice?.notice ?? notices[status],
    refusal: isRefused && lines.length < 2 ? text.refused[0]?.reason : undefined,
    next: isRefused || givenNotice?.isFinal || status === "sending" ? [] : next,
    acknowledge: !isRefused && text.warnings.length ? words.acknowledge : undefined,
    confirm,
    cancel: confirm ? words.cancel : words.close,
    progress:
      progress && progress.total > 1
        ? fill(words.progress, { current: count(progress.current), total: count(progress.total) })
        : undefined,
  };
}

function describeConfirm(flow: ReturnFlowState, wording: RefundWording): ReturnFlowText["confirm"] {
  const words = wordsOf(wording);
  if (flow.needsWallet) return { kind: "connect", label: words.connectWallet };
  if (flow.error?.code === "unreachable") return { kind: "recheck", label: words.checkAgain };
  if (flow.error || flow.status === "sending" || flow.plan?.calls.length === 0) return undefined;
  return { kind: "confirm", label: words.confirmReturn };
}

export function describeGivenState({ status, state }: RefundResult, wording: RefundWording): GivenNotice | undefined {
  const words = wordsOf(wording);
  if (!state) return { notice: status === "loading" ? words.checking : words.checkFailed };
  const refusal = (reason: RefundReason | undefined): GivenNotice => ({
    notice: describeReason(reason, wording),
    isFinal: true,
  });
  if (state.status === "rejected") return state.canRetry ? undefined : refusal(state.reason);
  if (state.status === "pending") return refusal(state.step === "completed" ? "already-used" : "in-progress");
  if (state.status !== "open") return refusal(state.status === "expired" ? "expired" : state.reason);
  return {
    eligible: undefined,
    checking: { notice: words.checking },
    unavailable: { notice: words.checkFailed },
    blocked: refusal(state.reason),
    "not-holder": refusal("not-owner"),
    "not-connected": { notice: words.connectWallet },
  }[state.eligibility];
}
