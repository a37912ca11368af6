import { act, fireEvent, render, screen } from "@testing-library/react";
import { Profiler } from "react";
import { hydrateRoot } from "react-dom/client";
import { renderToString } from "react-dom/server";
import {
  CountdownTimer,
  DeadlineTooltip,
  RefundBadge,
  RefundProvider,
  RefundTerms,
  ResaleNote,
  useRefundOutlook,
  useRefunds,
} from "refundkit";
import { compareByDeadline, createRefundStore, isRefundable } from "refundkit/core";
import { demoSource, sampleStates } from "refundkit/testing";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { DAY, HOUR, prints, spiedDemo } from "../support/demo";
import { Owned, page, part, pass } from "../support/page";

const START = Date.UTC(2030, 2, 1, 12);
beforeEach(() => void vi.useFakeTimers({ now: START }));
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const until = (at) => ({ ...sampleStates.open.state, window: { status: "open", deadline: { at, estimated: false } } });
function setVisibility(state) {
  vi.spyOn(document, "visibilityState", "get").mockReturnValue(state);
  fireEvent(document, new Event("visibilitychange"));
}
function counted(ui) {
  const onRender = vi.fn();
  return [
    onRender,
    (chain) => (
      <Profiler id="counted" onRender={onRender}>
        {ui(chain)}
      </Profiler>
    ),
  ];
}

describe.each([
  ["live", () => page(({ lastDay }) => <Owned item={lastDay} />)],
  ["controlled", () => render(<Owned state={until(START + 6 * HOUR)} />)],
])("%s", (_, show) => {
  it("turns into a final sale at the deadline", async () => {
    show();
    await pass(6 * HOUR - 1500);
    expect(part("button")).toHaveTextContent("Request return");
    await pass(1600);
    expect([part("button").textContent, part("countdown")]).toEqual(["Final sale · Returns closed Mar 1, 2030", null]);
  });

  it("counts on after the page was hidden", async () => {
    show();
    await pass();
    setVisibility("hidden");
    await pass(HOUR);
    setVisibility("visible");
    await pass(30 * 60_000 - 30_000);
    expect(part("countdown")).toHaveTextContent("4 hr 30 min left");
  });

  it("has expired on waking, though no timer ran", async () => {
    show();
    await pass();
    setVisibility("hidden");
    vi.setSystemTime(START + DAY);
    setVisibility("visible");
    expect(screen.queryByText("Request return")).toBeNull();
    await pass();
    expect(part("badge")).toHaveAttribute("data-status", "expired");
  });
});

it("does not drift when every timer is 200 ms late", async () => {
  const onTime = globalThis.setTimeout;
  vi.spyOn(globalThis, "setTimeout").mockImplementation((ring, delay) => onTime(ring, delay + 200));
  render(<CountdownTimer state={until(START + HOUR + 30_000)} />);
  for (let second = 0; second < 3600; second++) await pass(1000);
  expect(part("countdown")).toHaveTextContent(/^0 min (29|30) sec left$/);
});

it.each([25 * DAY, 365 * DAY, 90_000_000 * DAY])("rests before a deadline %d ms away", async (distance) => {
  const [onRender, ui] = counted(() => <Owned state={until(START + distance - 60_000)} />);
  render(ui());
  onRender.mockClear();
  for (let minute = 0; minute < 30; minute++) await pass(60_000);
  expect(part("badge")).toHaveAttribute("data-status", "open");
  expect(onRender).not.toHaveBeenCalled();
});

it("speaks only at thresholds", async () => {
  render(<CountdownTimer state={until(START + 630_000)} />);
  const spoken = new Set();
  for (let second = 0; second < 600; second++) {
    await pass(1000);
    spoken.add(document.querySelector("[aria-live]").textContent.match(/\d+ minutes?/)[0]);
  }
  expect([...spoken]).toEqual(["60 minutes", "10 minutes", "1 minute"]);
});

it("renders nothing for an unchanged poll, and polls no more while hidden", async () => {
  const [onRender, ui] = counted(({ refundable }) => <Owned item={refundable} />);
  const { source, unmount } = page(ui);
  await pass(1000);
  await pass(1000);
  onRender.mockClear();
  await pass(60_000);
  expect([source.read.mock.calls.length, onRender.mock.calls.length]).toEqual([6, 0]);
  setVisibility("hidden");
  await pass(HOUR);
  expect(source.read).toHaveBeenCalledTimes(6);
  unmount();
  expect(vi.getTimerCount()).toBe(0);
});

it("opens one tooltip of 500 without a commit in the others", async () => {
  vi.useRealTimers();
  const commits = new Set();
  const card = (_, index) => (
    <Profiler key={index} id={`${index}`} onRender={(id) => commits.add(id)}>
      <DeadlineTooltip {...sampleStates.listed} />
    </Profiler>
  );
  render(Array.from({ length: 500 }, card));
  commits.clear();
  const badge = document.querySelectorAll("[data-refund=badge]")[7];
  fireEvent.pointerEnter(badge);
  await screen.findByText(/can return this item until March 13, 2030/);
  expect(badge).toHaveAccessibleDescription(/can return this item until/);
  expect([...commits]).toEqual(["7"]);
});

it("sorts and filters a list in one render for each reading", async () => {
  const renders = [];
  let items;
  function List() {
    const results = useRefunds([...items]);
    renders.push(results);
    return <output>{results.filter(isRefundable).sort(compareByDeadline)[0]?.state.window.deadline.at}</output>;
  }
  page(({ demo, lastDay, expired }) => ((items = [...prints(demo, 2000), expired, lastDay]), (<List />)));
  await pass(30_000);
  expect(screen.getByRole("status")).toHaveTextContent(`${START + 6 * HOUR}`);
  expect(new Set(renders.slice(2)).size).toBeLessThanOrEqual(2);
});

it.each(["live", "controlled"])("hydrates in another zone 3 s later, then shows the %s time", async (form) => {
  const source = demoSource();
  const item = { ...source.items.listed, deadline: START + 630_500 };
  source.set(item);
  const store = createRefundStore({ source });
  await store.load([item]);
  const subject = form === "live" ? { item } : { state: until(item.deadline) };
  const tree = (
    <RefundProvider source={source} initialData={store.dehydrate()}>
      <RefundBadge {...subject} />
      <CountdownTimer {...subject} />
    </RefundProvider>
  );
  const container = document.body.appendChild(document.createElement("div"));
  container.innerHTML = renderToString(tree);
  expect(part("countdown")).toHaveTextContent("10 min 30 sec left");

  await pass(3000);
  vi.stubEnv("TZ", "Asia/Tokyo");
  vi.spyOn(navigator, "language", "get").mockReturnValue(form === "live" ? "en-IE" : "en-GB");
  const complaints = vi.spyOn(console, "error");
  const elsewhere = <RefundProvider {...tree.props} />;
  const root = await act(async () => hydrateRoot(container, elsewhere, { onRecoverableError: console.error }));
  await pass();
  expect(part("badge")).toHaveTextContent("1 Mar, 21:10");
  expect(part("countdown")).toHaveTextContent(/10 mins? 27 secs? left/);
  expect(complaints).not.toHaveBeenCalled();
  act(() => root.unmount());
  container.remove();
});

/** Renders on a demo chain that must be polled, with a spy on its dry runs. */
async function withDryRuns(ui, chain = spiedDemo()) {
  const dryRun = vi.fn(chain.demo.dryRun);
  const source = { ...chain.source, dryRun };
  const rendered = render(
    <RefundProvider source={source} onEvent={() => {}}>
      {ui(chain)}
    </RefundProvider>,
  );
  await vi.waitFor(async () => (await pass(), expect(dryRun).toHaveBeenCalled()));
  await pass();
  return { ...chain, ...rendered, dryRun };
}

it("warns in terms that stay on screen once the seller cannot pay, at a cost that does not grow with the page", async () => {
  const { demo, listed, dryRun, unmount } = await withDryRuns(({ demo, listed }) =>
    [listed, ...prints(demo, 20)].map((item) => <RefundTerms key={item.tokenId} item={item} />),
  );
  expect([screen.queryByRole("alert"), dryRun.mock.calls.length]).toEqual([null, 1]);
  demo.set({ ...listed, paysPercent: 0 });
  await pass(60_000);
  expect(screen.getAllByRole("alert")).toHaveLength(1);
  expect(dryRun.mock.calls.length).toBeLessThan(8);
  unmount();
  expect(vi.getTimerCount()).toBe(0);
});

it("keeps the warning that the seller cannot pay through an outage", async () => {
  const { dryRun } = await withDryRuns(({ demo, listed }) => {
    demo.set({ ...listed, paysPercent: 0 });
    return <RefundTerms item={listed} />;
  });
  dryRun.mockClear().mockRejectedValue(new Error("502"));
  await pass(3 * 60_000);
  expect(dryRun).toHaveBeenCalled();
  expect(screen.getByRole("alert")).toHaveTextContent("would not have been paid");
});

it("takes back a resale's promise once the right is found to end", async () => {
  const { demo, listed } = await withDryRuns(({ listed }) => <ResaleNote item={listed} />);
  expect(part("resale-note")).toHaveTextContent("The right to return comes with this item.");
  demo.set({ ...listed, holder: "carol", blocked: "not-eligible", resale: "ends" });
  await pass(3 * 60_000);
  expect(part("resale-note")).toHaveTextContent("This resale is final.");
});

it("checks once for a hook whose item's terms are worked out from the time", async () => {
  const complaints = vi.spyOn(console, "error");
  let until = START + DAY;
  const Outlook = ({ item }) => JSON.stringify(useRefundOutlook({ ...item, terms: { until: until++ } }));
  const { container, dryRun } = await withDryRuns(({ listed }) => <Outlook item={listed} />);
  await pass(1000);
  expect([container.textContent, dryRun.mock.calls.length]).toEqual(['{"resale":"transfers","pays":true}', 1]);
  expect(complaints.mock.calls.join()).not.toContain("Maximum update depth");
});
