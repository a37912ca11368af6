import { act, render, waitFor } from "@testing-library/react";
import { hydrateRoot } from "react-dom/client";
import { renderToString } from "react-dom/server";
import { ListingCard, PurchaseModal, RefundButton, RefundProvider, useRefundStore } from "refundkit";
import { createRefundStore } from "refundkit/core";
import { demoSource, sampleStates } from "refundkit/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { DAY, spiedDemo } from "../support/demo";
import { Owned, page, part, pass } from "../support/page";
import { button, press, shows } from "../support/screen";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe("someone who has bought a divisible item before", () => {
  const onSale = ({ divisible }) => ({ ...divisible, terms: { days: 14 } });
  const NEW_TERMS = /for 14 days after you buy it.(When we checked.*)?You pay the network fee for a return.Price/;

  it("is shown the terms of the next lot, while the last one's window is open and after", async () => {
    const { demo } = page((chain) => <PurchaseModal item={onSale(chain)} price="0.05 ETH" open />);
    await shows("purchase", NEW_TERMS);
    await act(async () => demo.advance(30 * DAY));
    await shows("purchase", NEW_TERMS);
    expect(part("purchase")).toHaveAttribute("data-status", "open");
  });

  it("is shown them after returning it all", async () => {
    page((chain) => (
      <>
        <Owned item={onSale(chain)} />
        <PurchaseModal item={onSale(chain)} price="0.05 ETH">
          Buy
        </PurchaseModal>
      </>
    ));
    await press("Request return");
    await press("Confirm return");
    await shows("strip", "Return complete");
    await press("Buy");
    await shows("purchase", NEW_TERMS);
  });

  it("sees them on a card, whose own button is still about what is held, and no timer is left", async () => {
    vi.useFakeTimers();
    const { unmount } = page((chain) => <ListingCard item={onSale(chain)} action={<RefundButton />} />);
    await pass();
    await pass();
    expect([part("badge").textContent, part("button").textContent]).toEqual([
      "Refundable for 14 days",
      "Request return",
    ]);
    unmount();
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("the card of a lot that the account has a history with", () => {
  const OPEN = { status: "open", deadline: { at: 4e12, estimated: false } };
  const NONE = { status: "none", deadline: null };

  /** `factsFor` is given the account, or `null`. */
  function lot(factsFor) {
    const chain = spiedDemo();
    chain.source.read.mockImplementation(async (items, { account }) => ({
      height: 9,
      now: Date.now(),
      facts: await Promise.all(items.map(() => factsFor(account, chain.divisible))),
    }));
    let store;
    const Spy = () => void (store = useRefundStore());
    const show = (props?) =>
      render(
        <RefundProvider source={chain.source} wallet={chain.wallet} storage={null} {...props}>
          <ListingCard item={{ ...chain.divisible, terms: { days: 14 } }} action={<Spy />} />
        </RefundProvider>,
      );
    return { ...chain, show, store: () => store };
  }
  const held = (window, account, { quantity }) => ({
    window,
    isHolder: !!account,
    returnable: account ? quantity : undefined,
  });

  it("offers the terms of sale to the holder of a gift", async () => {
    lot((account) => ({ window: account ? NONE : null, isHolder: !!account, personal: true })).show();
    await shows("badge", "Refundable for 14 days");
  });

  it("says that a closed sale is final, beside a return of all that was held", async () => {
    let window = OPEN;
    const { demo, divisible, show, store } = lot((account, item) =>
      held(window, demo.refunded("alice") ? null : account, item),
    );
    show();
    await act(async () => store().requestReturn(await store().preview([{ item: divisible }])));
    window = { status: "closed", deadline: null };
    await act(() => store().refresh());
    await shows("badge", "Final sale");
    expect(
      store()
        .watch({ ...divisible })
        .getSnapshot().state.step,
    ).toBe("completed");
  });

  it("is refreshed with the store, and reports its errors", async () => {
    let answer = () => OPEN;
    const onEvent = vi.fn();
    const { divisible, show, store } = lot((account, item) => held(account ? OPEN : answer(), account, item));
    show({ onEvent });
    await shows("badge", "Refundable until");
    answer = () => NONE;
    await act(() => store().refresh(divisible));
    expect(part("badge")).toHaveTextContent("Final sale");
    answer = () => expect.unreachable();
    await act(() => store().refresh(divisible));
    expect(onEvent).toHaveBeenCalledWith(expect.objectContaining({ type: "error" }));
  });

  it("keeps what a server read for visitors until it is read again", async () => {
    let isServer = true;
    const { source, divisible, show } = lot((account, item) =>
      account || isServer ? held(OPEN, account, item) : new Promise(() => {}),
    );
    const server = createRefundStore({ source, storage: null });
    await server.load([divisible]);
    server.destroy();
    isServer = false;
    show({ initialData: server.dehydrate() });
    await waitFor(() =>
      expect(source.read.mock.calls.map(([, { account }]) => account)).toEqual([null, "alice", null]),
    );
    expect(part("badge")).toHaveTextContent("Refundable until");
  });
});

it("reads a single token once, whoever holds it", async () => {
  const { source } = page(({ refundable }) => <ListingCard item={refundable} action={<RefundButton />} />);
  await button("Request return");
  expect(part("badge")).toHaveTextContent("Return by");
  expect(source.read.mock.calls.map(([, { account }]) => account)).toEqual(["alice"]);
});

describe("a price", () => {
  const ether = (value) => ({ value, decimals: 18, symbol: "ETH", currency: "demo" });

  it("never reads lower than it is", () => {
    render(<ListingCard {...sampleStates.open} price={ether(1_000_000_100_000_000_000n)} />);
    expect(part("card")).toHaveTextContent("1.000001 ETH");
  });

  it("hydrates in the server's locale before the item is read, and then takes the browser's", async () => {
    const demo = demoSource();
    const tree = (
      <RefundProvider source={demo} storage={null}>
        <ListingCard item={demo.items.listed} price={ether(150_000n * 10n ** 18n)} />
      </RefundProvider>
    );
    const container = document.createElement("div");
    container.innerHTML = renderToString(tree);
    vi.spyOn(navigator, "language", "get").mockReturnValue("en-IN");
    const onRecoverableError = vi.fn();
    const root = await act(async () => hydrateRoot(container, tree, { onRecoverableError }));
    expect(onRecoverableError).not.toHaveBeenCalled();
    expect(container).toHaveTextContent("1,50,000 ETH");
    act(() => root.unmount());
  });
});
