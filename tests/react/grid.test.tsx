import { act, render } from "@testing-library/react";
import { Activity, Profiler } from "react";
import { CountdownTimer, ListingCard, RefundBadge, RefundProvider, useRefund, useRefundStore } from "refundkit";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { HOUR, spiedDemo } from "../support/demo";
import { Owned, page, part, pass } from "../support/page";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

// The page has one observer, which outlives a test.
let onIntersection;
const report = (target, isIntersecting) => act(() => onIntersection([{ target, isIntersecting }]));

function observeByHand() {
  vi.stubGlobal(
    "IntersectionObserver",
    class {
      constructor(callback) {
        onIntersection = callback;
      }
      observe() {}
      unobserve() {}
    },
  );
  onTestFinished(() => vi.unstubAllGlobals());
}

it("subscribes once for a root, however many parts it has", async () => {
  observeByHand();
  let subscribe;
  function Spy({ item }) {
    const watcher = useRefundStore().watch(item);
    subscribe ??= vi.spyOn(watcher, "subscribe");
    return <Owned item={item} />;
  }
  const { source, wallet, listed } = spiedDemo();
  render(
    <RefundProvider source={source} wallet={wallet}>
      <Spy item={listed} />
    </RefundProvider>,
  );
  await pass(1000);
  expect([part("badge").dataset.status, subscribe.mock.calls.length]).toEqual(["open", 1]);
});

it.each([
  ["badge", RefundBadge],
  ["countdown", CountdownTimer],
  ["card", ListingCard],
])("checks a %s once it is in view, after showing what the views say", async (name, Part) => {
  observeByHand();
  const { demo, listed } = spiedDemo();
  demo.set({ ...listed, paysPercent: 0 });
  const dryRun = vi.fn(demo.dryRun);
  const { container } = render(
    <RefundProvider source={{ ...demo, dryRun }}>
      <Part item={listed} />
    </RefundProvider>,
  );
  await pass(60_000);
  expect(container).toHaveTextContent(/Refundable until|left/);
  expect(dryRun).not.toHaveBeenCalled();
  report(part(name), true);
  await vi.waitFor(async () => (await pass(), expect(container).not.toHaveTextContent(/Refundable until|left/)));
});

it("renders nothing for a countdown out of view, and catches up as it comes into view", async () => {
  observeByHand();
  const onRender = vi.fn();
  const { demo, lastDay } = page(
    ({ lastDay }) => (
      <Profiler id="card" onRender={onRender}>
        <CountdownTimer item={lastDay} />
      </Profiler>
    ),
    { account: "bob" },
  );
  await pass(1000);
  onRender.mockClear();
  await pass(HOUR);
  expect(onRender).not.toHaveBeenCalled();
  report(part("countdown"), true);
  expect(part("countdown")).toHaveTextContent("4 hr 59 min left");
  act(() => demo.set({ ...lastDay, deadline: lastDay.deadline + 48 * HOUR }));
  await pass(1000);
  await pass(HOUR);
  expect(part("countdown")).toHaveTextContent("2 days 3 hours left");
});

it("settles though a subscribed parent writes the badge's ref inline", async () => {
  const Card = ({ item }) => (
    <RefundBadge item={item} title={useRefund(item, { check: false }).status} ref={() => {}} />
  );
  page(({ listed }) => <Card item={listed} />);
  await pass(1000);
  expect(part("badge")).toHaveTextContent("Refundable until");
});

it("keeps the placeholder, and its focus, when the badge gains a date of closing", async () => {
  const { demo } = page(({ listed }) => <RefundBadge item={listed} tabIndex={0} />);
  const placeholder = part("badge");
  placeholder.focus();
  await pass(1000);
  act(() => demo.advance(200 * HOUR));
  await pass(1000);
  expect(placeholder).toHaveFocus();
  expect([...placeholder.children].map(({ dataset }) => dataset.refundPart)).toEqual([
    undefined,
    "separator",
    "detail",
  ]);
  expect(placeholder).toHaveTextContent(/^Final sale · \w/);
});

it("tells onEvent of a bad item that a badge is given", async () => {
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
