import { cva } from "class-variance-authority";
import { type CSSProperties, forwardRef, type ReactElement, useMemo, useState } from "react";
import { atNextMinute, atNextTick, atPresent, useTicks } from "../hooks/ticks.js";
import { timeLeftOf } from "../hooks/use-countdown.js";
import { type RefundView, useView } from "../hooks/use-view.js";
import { Leaf } from "./leaf.js";
import { type Markup, renderContent, writeMarkup } from "./markup.js";
import { type AsChildProps, element, type PartProps, SIZES, statusOf } from "./part.js";
import { type LeafKind, markedRoot, type RenderedProps, useLeaf } from "./use-leaf.js";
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

interface CountdownMarkup extends Markup {
  /** In the last day. Only then does it tick often enough to be worth resting off screen. */
  isUrgent: boolean;
  /** What a screen reader is told, which is nothing unless the item is the listener's own. */
  announcement?: string;
}

function markupOf(view: RefundView): CountdownMarkup | undefined {
  const text = timeLeftOf(view);
  if (!text && view.state !== "loading") return undefined;
  const isUrgent = !!text?.urgent && view.result.now !== undefined;
  const label = text?.label ?? "";
  return {
    attributes: {
      "data-status": statusOf(view.state),
      role: text && "timer",
      "data-urgent": isUrgent ? "" : undefined,
    },
    content: isUrgent && text!.announcement ? [inOwnRoom(label)] : label,
    isUrgent,
    announcement: isUrgent && view.result.state!.isHolder ? (text!.announcement ?? " ") : undefined,
  };
}

/** Seconds tick in a box whose size stands still, so that the browser need not lay the host's whole grid out again. */
function inOwnRoom(label: string): Markup {
  const attributes = { "data-refund-part": "time", "data-room-for": label.replace(/\p{Nd}/gu, "0") };
  return { attributes, content: [{ content: label }] };
}

class CountdownLeaf extends Leaf {
  #cancelTick?: () => void;
  #observe?: (node: Element | null) => void;
  #isOffScreen = false;

  protected show(node: Element, given: RefundView): void {
    this.#cancelTick?.();
    const view = atPresent(given);
    const markup = markupOf(view);
    if (!markup || markup.announcement) return this.leave!(undefined);
    writeMarkup(node, markup);
    if (!markup.isUrgent) this.#cancelTick = atNextTick(view, () => this.#turnHour(node));
    else if (!this.#isOffScreen) this.#cancelTick = atNextTick(view, this.update);
    if (markup.isUrgent && !this.#observe) this.#restOffScreen(node);
  }

  protected override detach(): void {
    super.detach();
    this.#cancelTick?.();
    this.#observe?.(null);
    this.#observe = undefined;
  }

  /** In a grid some hour turns every few seconds, and each costs a layout. Those out of view share one a minute. */
  #turnHour(node: Element): void {
    const { top, bottom } = node.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) this.#cancelTick = atNextMinute(this.update);
    // Not at once: a write between two measurements would force a layout for each.
    else queueMicrotask(this.update);
  }

  #restOffScreen(node: Element): void {
    this.#observe = visibilityRef(null, (isVisible) => {
      const hasReturned = isVisible && this.#isOffScreen;
      this.#isOffScreen = !isVisible;
      if (hasReturned) this.update();
      else if (!isVisible && node.hasAttribute("data-urgent")) this.#cancelTick?.();
    });
    this.#observe(node);
  }
}

const COUNTDOWN: LeafKind = { name: "countdown", Leaf: CountdownLeaf, markupOf };

/** The time left to return, by the chain's clock. */
export const CountdownTimer = forwardRef<HTMLSpanElement, CountdownTimerProps>(function CountdownTimer(props, ref) {
  const { size } = props;
  const look = size ? countdown({ size }) : "refund-countdown";
  return useLeaf(COUNTDOWN, props, ref, look) ?? <RenderedCountdown props={props} forwarded={ref} variant={look} />;
});

function RenderedCountdown({ props, forwarded, variant }: RenderedProps): ReactElement | null {
  const view = atPresent(useView(props));
  const markup = markupOf(view);
  const isUrgent = !!markup?.isUrgent;
  const [isVisible, setVisible] = useState(true);
  const ref = useMemo(() => (isUrgent ? visibilityRef(forwarded, setVisible) : forwarded), [forwarded, isUrgent]);
  useTicks(view, isUrgent && !isVisible);
  if (!markup) return null;

  // A new key replaces the server's text once hydrated.
  const key = view.result.state && view.result.now === undefined ? "server" : undefined;
  const root = markedRoot("countdown", view, props, variant, markup);
  return (
    <>
      {element("span", { ...root, ref, key }, ...renderContent(markup))}
      {markup.announcement && (
        <span aria-live="polite" style={SPOKEN_ONLY}>
          {markup.announcement}
        </span>
      )}
    </>
  );
}
