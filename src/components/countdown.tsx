import { cva } from "class-variance-authority";
import { type CSSProperties, type ForwardedRef, forwardRef, type RefCallback } from "react";
import type { Ticker } from "../hooks/ticker.js";
import { useTimeLeft } from "../hooks/use-countdown.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";
import { visibilityRef } from "./use-visible.js";

const countdown = cva("refund-countdown", {
  variants: { size: { sm: "refund-small", md: "", lg: "refund-large" } },
});

// Inline, so that it stays unseen when unstyled too.
const SPOKEN_ONLY: CSSProperties = {
  position: "absolute",
  width: 1,
  height: 1,
  overflow: "hidden",
  clipPath: "inset(50%)",
};

export interface CountdownTimerProps extends PartProps<"span">, AsChildProps {
  size?: "sm" | "md" | "lg";
}

/** The time left to return, by the chain's clock. */
export const CountdownTimer = forwardRef<HTMLSpanElement, CountdownTimerProps>(function CountdownTimer(props, ref) {
  const { view, text, ticker } = useTimeLeft(props);
  if (!text && view.state !== "loading") return null;

  const { size } = props;
  const { state, now } = view.result;
  const root = rootProps("countdown", view, props, size ? countdown({ size }) : "refund-countdown");
  root.ref = ref;
  root.suppressHydrationWarning = true;
  if (text) root.role ??= "timer";
  // A server that was given no time used its own clock: a new key replaces its text once hydrated.
  if (text && now === undefined) root.key = "server";
  if (!text?.urgent || now === undefined) return element("span", root, text?.label ?? "");

  // Only the last day ticks often enough to be worth pausing off screen.
  root.ref = pausingRef(ticker, ref);
  root["data-urgent"] = "";
  return (
    <>
      {element("span", root, text.label)}
      {state?.isHolder && (
        <span aria-live="polite" style={SPOKEN_ONLY}>
          {text.announcement}
        </span>
      )}
    </>
  );
});

const pausingRefs = new WeakMap<
  Ticker,
  { forwarded: ForwardedRef<HTMLSpanElement>; ref: RefCallback<HTMLSpanElement> }
>();

/** Kept by ticker and not in a hook, which every other countdown would pay for. */
function pausingRef(ticker: Ticker, forwarded: ForwardedRef<HTMLSpanElement>): RefCallback<HTMLSpanElement> {
  if (pausingRefs.get(ticker)?.forwarded !== forwarded) {
    pausingRefs.set(ticker, { forwarded, ref: visibilityRef(forwarded, (isVisible) => ticker.setPaused(!isVisible)) });
  }
  return pausingRefs.get(ticker)!.ref;
}
