import { act, render } from "@testing-library/react";
import { StrictMode } from "react";
import { CountdownTimer, DeadlineTooltip, RefundBadge, RefundButton } from "refundkit";
import { RefundProvider, RefundRoot, RefundStatusStrip } from "refundkit";
import { vi } from "vitest";
import { spiedDemo } from "./demo";

export const part = (name) => document.querySelector(`[data-refund=${name}]`);
export const pass = (milliseconds = 0) => act(() => vi.advanceTimersByTimeAsync(milliseconds));

export function Owned(subject) {
  return (
    <RefundRoot {...subject}>
      <DeadlineTooltip>
        <RefundBadge />
      </DeadlineTooltip>
      <CountdownTimer />
      <RefundButton />
      <RefundStatusStrip />
    </RefundRoot>
  );
}

/** Renders under a provider on a demo chain that tells of its changes at once. */
export function page(ui, { demo: options, ...props } = {}) {
  const chain = spiedDemo(options);
  const source = { ...chain.source, subscribe: chain.demo.subscribe };
  const tree = () => (
    <StrictMode>
      <RefundProvider source={source} wallet={chain.wallet} timeZone="UTC" {...props}>
        {ui(chain)}
      </RefundProvider>
    </StrictMode>
  );
  const rendered = render(tree());
  return { ...chain, unmount: rendered.unmount, rerender: () => rendered.rerender(tree()) };
}
