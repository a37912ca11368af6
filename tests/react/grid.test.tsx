import { act, render } from "@testing-library/react";
import fc from "fast-check";
import { Activity, createRef, Profiler } from "react";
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
    fc.record({ jump: fc.constantFrom(-100 * HOUR, 5.5 * HOUR, 150 * HOUR, 167.5 * HOUR) }),
    fc.record({ copy: fc.constantFrom(de, undefined) }),
    fc.record({ mount: fc.nat() }),
    fc.record({ wait: fc.constantFrom(0, 1100, 13_000) }),
  );
  const shown = (node) =>
    [...node.children].map((child) => [
      child.textContent,
      Object.fromEntries([...child.attributes].map(({ name, value }) => [name, value])),
      shown(child),
    ]);

  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 20 }), async (steps) => {
    const { demo, source, wallet } = spiedDemo();
    const told = { ...source, subscribe: demo.subscribe };
    const refs = [createRef(), createRef()];
    let given = { name: "refundable" };
    const tree = () => (
      <RefundProvider source={told} wallet={wallet} copy={given.copy} key={given.mount}>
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

// The page has one observer, which outlives a test.
let report;

// A holder's countdown has a live region beside it, and so is left to React.
it.each(["alice", "bob"])(
  "rests off screen in the last day, and ticks on if the deadline moves away, for %s",
  async (account) => {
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
    const { demo, lastDay } = page(({ lastDay }) => <CountdownTimer item={lastDay} />, { account });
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
  },
);

it("keeps the placeholder, and its focus, when the badge gains a date of closing", async () => {
  const { demo } = page(({ listed }) => <RefundBadge item={listed} tabIndex={0} />);
  const placeholder = part("badge");
  placeholder.focus();
  await pass(1000);
  act(() => demo.advance(200 * HOUR));
  await pass(1000);
  expect(placeholder).toHaveFocus();
  expect([...placeholder.children].map(({ dataset }) => dataset.refundPart)).toEqual([undefined, "detail"]);
  expect(placeholder).toHaveTextContent(/^Final sale \w/);
});

it("turns an hour on time in view, and within the minute out of view", async () => {
  page(({ listed }) => [0, 1].map((key) => <CountdownTimer key={key} item={listed} />));
  const [inView, below] = document.querySelectorAll("[data-refund=countdown]");
  below.getBoundingClientRect = () => ({ top: 5_000, bottom: 5_020 });
  await pass(HOUR + 1000);
  expect([inView.textContent, below.textContent]).toEqual(["6 days 22 hours left", "6 days 23 hours left"]);
  await pass(60_000);
  expect(below).toHaveTextContent("6 days 22 hours left");
});

it("tells onEvent of a bad item that a placeholder is given", async () => {
  const [first, second] = [vi.fn(), vi.fn()];
  const { source, listed } = spiedDemo();
  const tree = (item, onEvent) => (
    <RefundProvider source={source} onEvent={onEvent}>
      <RefundBadge item={item} />
    </RefundProvider>
  );
  render(tree(listed, first)).rerender(tree({ ...listed, tokenId: -1 }, second));
  expect(part("badge")).toHaveAttribute("data-status", "unavailable");
  expect([first.mock.calls.length, second.mock.calls[0][0].error.code]).toEqual([0, "invalid-item"]);
});

it("leaves no timer behind", async () => {
  const ui = ({ lastDay, listed }) =>
    [lastDay, listed].map((item) => <CountdownTimer key={item.tokenId} item={item} />);
  const { unmount } = page(ui, { wallet: undefined });
  await pass(1000);
  expect(vi.getTimerCount()).toBe(1);
  unmount();
  expect(vi.getTimerCount()).toBe(0);
});

it("catches up on what happened while React kept it hidden", async () => {
  let mode = "visible";
  const { demo, rerender } = page(({ listed }) => (
    <Activity mode={mode}>
      <RefundBadge item={listed} />
      <CountdownTimer item={listed} />
    </Activity>
  ));
  await pass(1000);
  mode = "hidden";
  rerender();
  act(() => demo.advance(200 * HOUR));
  mode = "visible";
  rerender();
  await pass(13_000);
  expect([part("badge").dataset.status, part("countdown")]).toEqual(["expired", null]);
});
