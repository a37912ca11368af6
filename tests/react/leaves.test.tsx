import { act, render } from "@testing-library/react";
import fc from "fast-check";
import { createRef, Profiler } from "react";
import { CountdownTimer, RefundBadge, RefundProvider } from "refundkit";
import de from "refundkit/locales/de";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { HOUR, spiedDemo } from "../support/demo";
import { page, part, pass } from "../support/page";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it("writes arriving data into the placeholder, with no second render", async () => {
  const onRender = vi.fn();
  page(({ listed }) => (
    <Profiler id="card" onRender={onRender}>
      <RefundBadge item={listed} />
      <CountdownTimer item={listed} />
    </Profiler>
  ));
  const placeholders = [part("badge"), part("countdown")];
  onRender.mockClear();
  await pass(2 * HOUR + 1000);
  expect(placeholders.map((node) => [node.isConnected, node.dataset.status])).toEqual(Array(2).fill([true, "open"]));
  expect(part("countdown")).toHaveTextContent("6 days 21 hours left");
  expect(onRender).not.toHaveBeenCalled();
});

// A ref makes a badge or a countdown leave every change to React, which gives each a twin to be judged by.
it("always shows what React itself would, whatever changes in whatever order", async () => {
  const names = ["refundable", "lastDay", "expired", "finalSale", "listed", "divisible"];
  const step = fc.oneof(
    fc.record({ name: fc.constantFrom(...names) }),
    fc.record({ account: fc.constantFrom("alice", "bob", null) }),
    fc.record({ jump: fc.constantFrom(-100 * HOUR, 5.5 * HOUR, 150 * HOUR) }),
    fc.record({ copy: fc.constantFrom(de, undefined) }),
    fc.record({ wait: fc.constantFrom(0, 1100, 13_000) }),
  );
  const shown = (node) =>
    [...node.children].map((child) => [
      child.textContent,
      child
        .getAttributeNames()
        .sort()
        .map((name) => [name, child.getAttribute(name)]),
    ]);

  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 20 }), async (steps) => {
    const { demo, wallet } = spiedDemo();
    const refs = [createRef(), createRef()];
    let given = { name: "refundable" };
    const tree = () => (
      <RefundProvider source={demo} wallet={wallet} copy={given.copy}>
        {[[], refs].map(([badge, countdown], index) => (
          <div key={index}>
            <RefundBadge item={demo.items[given.name]} ref={badge} />
            <CountdownTimer item={demo.items[given.name]} ref={countdown} />
          </div>
        ))}
      </RefundProvider>
    );
    const { container, rerender, unmount } = render(tree());
    for (const next of steps) {
      if ("account" in next) act(() => wallet.switchAccount(next.account));
      else if ("jump" in next) act(() => demo.advance(next.jump));
      else if ("wait" in next) await pass(next.wait);
      else rerender(((given = { ...given, ...next }), tree()));
      expect(shown(container.firstChild)).toEqual(shown(container.lastChild));
    }
    unmount();
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

it("rests off screen in the last day, and ticks on if the deadline moves away", async () => {
  let report;
  vi.stubGlobal(
    "IntersectionObserver",
    class {
      constructor(callback) {
        report = (isIntersecting) => act(() => callback([{ target: part("countdown"), isIntersecting }]));
      }
      observe() {}
      unobserve() {}
    },
  );
  onTestFinished(() => vi.unstubAllGlobals());
  const { demo, lastDay } = page(({ lastDay }) => <CountdownTimer item={lastDay} />);
  await pass(1000);
  report(false);
  await pass(HOUR);
  expect(part("countdown")).toHaveTextContent("5 hr 59 min left");
  report(true);
  expect(part("countdown")).toHaveTextContent("4 hr 59 min left");
  report(false);
  act(() => demo.set({ ...lastDay, deadline: lastDay.deadline + 48 * HOUR }));
  await pass(1000);
  await pass(HOUR);
  expect(part("countdown")).toHaveTextContent("2 days 3 hours left");
});
