import { ageRefundState } from "../state/age.js";
import { knownState, type RefundStateLike } from "../state/select.js";
import { type BadgeText, describeBadge } from "./badge.js";
import { type ButtonText, describeButton } from "./button.js";
import { type CountdownText, describeCountdown } from "./countdown.js";
import { assertSealed } from "./seal.js";
import { describeStrip, type StripText } from "./strip.js";
import { describeTerms } from "./terms.js";
import type { RefundWording } from "./types.js";

/** The words of every component for one state. A part that shows nothing is left out. */
export interface RefundText {
  badge: BadgeText;
  terms: string[];
  countdown?: CountdownText;
  button?: ButtonText;
  strip?: StripText;
}

/**
 * Takes a state, "loading", "unavailable", or a result of `load` or a hook, which brings its own `now`.
 *
 * @example
 * const [result] = await refunds.load([item]);
 * console.log(describeRefund(result).badge.label);
 */
export function describeRefund(subject: RefundStateLike, options: RefundWording = {}): RefundText {
  if (options.copy) assertSealed(options.copy);
  const result: { status?: string; now?: number } =
    typeof subject === "object" ? { status: "", ...subject } : { status: subject };
  const known = knownState(subject);
  const unknown = result.status === "unavailable" ? "unavailable" : "loading";
  const state = known && options.now !== undefined ? ageRefundState(known, options.now) : (known ?? unknown);
  const wording = { ...options, now: options.now ?? result.now };
  return {
    badge: describeBadge(state, wording),
    terms: describeTerms(state, wording),
    countdown: describeCountdown(state, wording),
    button: describeButton(state, wording),
    strip: describeStrip(state, wording),
  };
}
