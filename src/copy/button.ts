import type { RefundDisplayState } from "../state/types.js";
import { describeBadge, windowStatusOf } from "./badge.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { wordsOf } from "./words.js";

export interface ButtonText {
  /**
   * `request`, `retry`, `claim`, `recheck` and `connect` can be pressed. `busy` and `blocked` keep focus and do nothing.
   * `checking` and `final` are plain text in the button's place.
   */
  kind: "request" | "retry" | "claim" | "recheck" | "connect" | "busy" | "blocked" | "checking" | "final";
  label: string;
  detail?: string;
}

/** What stands where the button goes, if anything does. */
export function describeButton(state: RefundDisplayState, wording: RefundWording): ButtonText | undefined {
  const words = wordsOf(wording);
  if (state === "loading") return undefined;
  if (state === "unavailable") return { kind: "recheck", label: words.checkAgain, detail: words.unavailable };
  if (state.status === "pending") {
    if (state.step === "claimable") return { kind: "claim", label: words.claimRefund };
    const isIdle = state.step === "completed" || (state.paused && state.step === "approving");
    return isIdle ? undefined : { kind: "busy", label: describeBadge(state, wording).label };
  }
  if (state.restUnknown) return undefined;
  if (windowStatusOf(state) === "closed") {
    const { label, detail } = describeBadge(state, wording);
    return { kind: "final", label, detail };
  }
  if (state.status === "rejected") return state.canRetry ? { kind: "retry", label: words.tryAgain } : undefined;
  if (state.status !== "open") return undefined;

  switch (state.eligibility) {
    case "eligible":
      return { kind: "request", label: words.requestReturn };
    case "blocked":
      return { kind: "blocked", label: words.cannotBeReturned, detail: describeReason(state.reason, wording) };
    case "unavailable":
      return { kind: "recheck", label: words.checkAgain, detail: words.checkFailed };
    case "checking":
      return state.isHolder ? { kind: "checking", label: words.checking } : undefined;
    case "not-connected":
      return { kind: "connect", label: words.connectWallet };
    case "not-holder":
      return undefined;
  }
}
