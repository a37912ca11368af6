import { type CSSProperties, forwardRef, type ReactElement, useReducer } from "react";
import type { CountdownText } from "../../copy/countdown.js";
import { type PartSubject, rootAttributes } from "../../hooks/context.js";
import { countTicks, keepTicking, timeLeftOf } from "../../hooks/use-countdown.js";
import { keepChecked } from "../../hooks/use-view.js";
import type { RefundDisplayState } from "../../state/types.js";
import { element, type PartProps } from "./element.js";
import { useInView } from "./in-view.js";
import { inOwnRoot, useRootView } from "./root.js";

// Inline, so that it stays unseen with no stylesheet. A server leaves it out, since a strict CSP would block it.
const SPOKEN_ONLY: CSSProperties = {
  position: "absolute",
  width: 1,
  height: 1,
  overflow: "hidden",
  clipPath: "inset(50%)",
};

/** The words are left out while the item is loading. */
export interface CountdownState extends Partial<CountdownText> {
  state: RefundDisplayState;
}

export interface CountdownProps extends PartProps<"span", CountdownState>, PartSubject {}

/**
 * The time left to return, by the chain's clock. It ticks while it is in view, and draws nothing with no date.
 *
 * @example
 * <Countdown item={item}>{({ label, urgent }) => (urgent ? <b>{label}</b> : label)}</Countdown>
 */
export const Countdown = forwardRef<HTMLSpanElement, CountdownProps>(
  function CountdownPart(props, forwarded): ReactElement | null {
    const view = useRootView(props);
    const [, tick] = useReducer(countTicks, 0);
    const ref = useInView(forwarded, view?.result.state && view.watcher, (watcher) => {
      const stopChecking = keepChecked(watcher);
      const stopTicking = keepTicking(watcher, tick);
      return () => (stopChecking(), stopTicking());
    });
    if (!view) return inOwnRoot(Countdown, props, forwarded);

    const { state, result } = view;
    const text = timeLeftOf(view);
    if (!text && state !== "loading") return null;
    const isServers = !!text && result.now === undefined;
    const isUrgent = !!text?.urgent && !isServers;
    const attributes = Object.assign(rootAttributes("countdown", view), {
      ref,
      // A new key replaces the server's text once hydrated.
      key: isServers ? "server" : undefined,
      role: text && "timer",
      "data-urgent": isUrgent ? "" : undefined,
      suppressHydrationWarning: true,
    });
    const words = isUrgent && text.announcement ? inOwnBox(text.label) : text?.label;
    return (
      <>
        {element("span", attributes, props, words, { ...text, state })}
        {isUrgent && result.state!.isHolder && result !== view.watcher.getServerSnapshot() && (
          <span aria-live="polite" style={SPOKEN_ONLY}>
            {text.announcement ?? " "}
          </span>
        )}
      </>
    );
  },
);

/** Seconds tick in a box whose size stands still, so that the browser need not lay the host's whole grid out again. */
function inOwnBox(label: string): ReactElement {
  return (
    <span data-refund-part="time" data-room-for={label.replace(/\p{Nd}/gu, "0")} suppressHydrationWarning>
      <span suppressHydrationWarning>{label}</span>
    </span>
  );
}
