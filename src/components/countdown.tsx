import { cva } from "class-variance-authority";
import { type CSSProperties, forwardRef } from "react";
import { useTimeLeft } from "../hooks/use-countdown.js";
import { useView } from "../hooks/use-view.js";
import { isLastDay } from "../state/window.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";
import { useVisible } from "./use-visible.js";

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
export const CountdownTimer = forwardRef<HTMLSpanElement, CountdownTimerProps>(function CountdownTimer(
  { size, ...props },
  forwarded,
) {
  const view = useView(props);
  const { state, now } = view.result;
  const isUrgent = !!state && now !== undefined && isLastDay(state.window, now);
  // Only the last day ticks often enough to be worth pausing off screen.
  const [ref, isVisible] = useVisible(forwarded, isUrgent);
  const text = useTimeLeft(view, isUrgent && isVisible === false);
  if (!text && view.state !== "loading") return null;

  const root = rootProps("countdown", view, props, size && countdown({ size }));
  // A server with no time given used its own clock: the key replaces its text once hydrated.
  const key = now === undefined ? "server" : "clock";
  return (
    <>
      {element(
        "span",
        { role: text && "timer", ...root, ref, "data-urgent": isUrgent ? "" : undefined },
        <span key={text ? key : "clock"} suppressHydrationWarning>
          {text?.label}
        </span>,
      )}
      {isUrgent && state.isHolder && (
        <span aria-live="polite" style={SPOKEN_ONLY}>
          {text?.announcement}
        </span>
      )}
    </>
  );
});
