import { cva } from "class-variance-authority";
import { type CSSProperties, type ForwardedRef, forwardRef, type ReactElement, useEffect, useMemo } from "react";
import { Ticker } from "../hooks/ticker.js";
import { timeLeftOf } from "../hooks/use-countdown.js";
import { type AsChildProps, element, type PartProps, SIZES, statusOf } from "./part.js";
import { type LeafKind, type Look, useLeaf } from "./use-leaf.js";
import { visibilityRef } from "./use-visible.js";

const countdown = cva("refund-countdown", {
  variants: { size: SIZES },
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

const COUNTDOWN: LeafKind<Ticker, Look & { isServerTime: boolean }> = {
  name: "countdown",
  feedOf: (watcher) => new Ticker(watcher),
  lookOf(view) {
    const { state, now } = view.result;
    const text = timeLeftOf(view);
    const isUrgent = text?.urgent && now !== undefined;
    return {
      text: view.state === "loading" ? "" : text?.label,
      attributes: {
        "data-status": statusOf(view.state),
        role: text && "timer",
        "data-urgent": isUrgent ? "" : undefined,
      },
      // In the last day: what a screen reader is told, which is nothing unless the item is the listener's own.
      beside: isUrgent ? (state?.isHolder ? (text.announcement ?? " ") : "") : undefined,
      isServerTime: !!text && now === undefined,
    };
  },
};

/** The time left to return, by the chain's clock. */
export const CountdownTimer = forwardRef<HTMLSpanElement, CountdownTimerProps>(function CountdownTimer(props, ref) {
  const { size } = props;
  const { look, feed, root } = useLeaf(COUNTDOWN, props, ref, size ? countdown({ size }) : "refund-countdown");
  if (look.text === undefined) return null;
  // A new key replaces the server's text once hydrated.
  if (look.isServerTime) root.key = "server";
  if (look.beside === undefined) return element("span", root, look.text);
  return <LastDay root={root} text={look.text} announcement={look.beside} ticker={feed} />;
});

interface LastDayProps {
  root: Record<string, unknown>;
  text: string;
  announcement: string;
  ticker: Ticker;
}

/** Only the last day ticks often enough to be worth pausing off screen. */
function LastDay({ root, text, announcement, ticker }: LastDayProps): ReactElement {
  const own = root.ref as ForwardedRef<HTMLElement>;
  const ref = useMemo(() => visibilityRef(own, (isVisible) => ticker.setPaused(!isVisible)), [own, ticker]);
  // The deadline may move, and then nothing watches the element any more.
  useEffect(() => () => ticker.setPaused(false), [ticker]);
  return (
    <>
      {element("span", { ...root, ref }, text)}
      {announcement && (
        <span aria-live="polite" style={SPOKEN_ONLY}>
          {announcement}
        </span>
      )}
    </>
  );
}
