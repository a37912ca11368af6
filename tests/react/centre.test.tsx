import { act, fireEvent, render, screen, waitFor, within } from "@testing-library/react";
import { Profiler, StrictMode } from "react";
import { AddToCalendar, RefundProvider, ReturnReceipt, ReturnsCenter } from "refundkit";
import { createRefundStore, RefundError } from "refundkit/core";
import { demoSource } from "refundkit/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DAY, prints } from "../support/demo";

const collections = ["prints", "credits"].map((contract) => ({ chainId: 0, contract }));

function open(demo = demoSource(), { source = {}, wallet = demo.wallet(), ...props } = {}) {
  const ui = <ReturnsCenter collections={collections} {...props} />;
  render(
    <StrictMode>
      <RefundProvider source={{ ...demo, ...source }} wallet={wallet} storage={null} timeZone="UTC">
        {ui}
      </RefundProvider>
    </StrictMode>,
  );
  return { demo, wallet };
}

const namesIn = (group: string) =>
  [...document.querySelectorAll(`[data-group=${group}] > [data-refund=panel]`)].map((row) =>
    row.getAttribute("aria-label"),
  );
const row = (name: string) => within(screen.getByLabelText(name));
const press = async (name: string | RegExp, scope = screen) => {
  const enabled = () => scope.getByText(name, { selector: "button:not(:disabled, [aria-disabled=true])" });
  fireEvent.click(await waitFor(enabled));
};

describe("ReturnsCenter", () => {
  it("lists what can go back, soonest first and with what it pays, and follows transfers and accounts", async () => {
    const { demo, wallet } = open();
    expect(screen.getByText("Looking for your items")).toBeInTheDocument();
    await waitFor(() => expect(namesIn("returnable")).toEqual(["Tide #2", "Studio credits", "Dune #1"]));
    expect(namesIn("others")).toEqual(["Ember #3", "Slate #4"]);
    expect(await row("Dune #1").findByText("0.08 ETH")).toBeInTheDocument();
    expect(row("Dune #1").getByText("Add to calendar")).toHaveAttribute("download", "return-reminder.ics");

    act(() => (demo.transfer(demo.items.lastDay, "bob"), demo.transfer(demo.items.listed, "alice")));
    await waitFor(() => expect(namesIn("returnable")).toEqual(["Studio credits", "Moss #5", "Dune #1"]));
    act(() => wallet.switchAccount("carol"));
    expect(namesIn("returnable")).toEqual([]);
    await screen.findByText("You have nothing to return right now.");
    act(() => wallet.switchAccount(null));
    expect(screen.getByText("Connect a wallet to see your items and returns.")).toBeInTheDocument();
  });

  it("returns a selection, keeps each row in its place until it is dismissed, and then shows the receipts", async () => {
    const { demo } = open();
    for (const name of ["Tide #2", "Dune #1"]) fireEvent.click(await screen.findByLabelText(`Select ${name}`));
    await press("Return selected (2)");
    await press("Confirm return");
    await waitFor(() => expect(document.querySelectorAll("[data-refund=receipt]")).toHaveLength(2), { timeout: 5_000 });
    expect(demo.refunded("alice")).toBe(16n * 10n ** 16n);
    expect(namesIn("returnable")).toEqual(["Tide #2", "Studio credits", "Dune #1"]);

    await press("Dismiss", row("Tide #2"));
    await waitFor(() => expect([...namesIn("returnable"), ...namesIn("others")]).not.toContain("Tide #2"));
  });

  it("offers a claim that was asked for on another device", async () => {
    const demo = demoSource();
    const { paidLater } = demo.shapes;
    const elsewhere = createRefundStore({ source: demo, wallet: demo.wallet(), storage: null });
    await elsewhere.requestReturn(await elsewhere.preview([{ item: paidLater }]));
    elsewhere.destroy();
    demo.advance(30 * DAY);
    open(demo, { collections: [paidLater] });
    await waitFor(() => expect(namesIn("under-way")).toEqual([paidLater.name]));
    await press("Claim refund");
    await waitFor(() => expect(demo.refunded("alice")).toBe(paidLater.price!.value), { timeout: 5_000 });
  });

  it("never takes a partial or failed search for an empty one, and goes on when asked", async () => {
    const demo = demoSource();
    const findItems = vi.fn(async () => ({ items: [], complete: false }));
    open(demo, { source: { findItems } });
    await screen.findByText(/haven’t searched everything/);

    findItems.mockRejectedValue(new RefundError("unreachable", "Down."));
    await press("Keep looking");
    await screen.findByText(/couldn’t look up all your items/);
    expect(screen.queryByText(/nothing to return/)).toBeNull();

    findItems.mockImplementation(demo.findItems as never);
    await press("Try again");
    await waitFor(() => expect(namesIn("returnable")).toHaveLength(3));
    expect(screen.queryByText(/may be missing/)).toBeNull();
  });

  it("reports no error if the wallet disconnects as a search begins", async () => {
    const [demo, onEvent] = [demoSource(), vi.fn()];
    const wallet = demo.wallet();
    render(
      <RefundProvider source={demo} wallet={wallet} storage={null} onEvent={onEvent}>
        <ReturnsCenter collections={collections} />
      </RefundProvider>,
    );
    act(() => wallet.switchAccount(null));
    await act(() => vi.dynamicImportSettled());
    expect(onEvent).not.toHaveBeenCalled();
  });

  it("shows items while the search is still going", async () => {
    const demo = demoSource();
    const findItems = (_, { onProgress }) => new Promise(() => onProgress([demo.items.refundable]));
    open(demo, { source: { findItems } });
    await waitFor(() => expect(namesIn("returnable")).toEqual(["Dune #1"]));
    expect(screen.getByText("Looking for your items")).toBeInTheDocument();
  });

  it("sorts 1,000 items, and draws and dry-runs only a page of them", async () => {
    const demo = demoSource();
    prints(demo, 999, { holder: "alice" });
    demo.set({ ...demo.items.refundable, tokenId: 5_000, name: "Soonest", deadline: demo.now() + 60_000 });
    const dryRun = vi.fn(demo.dryRun);
    open(demo, { source: { dryRun } });
    await waitFor(() => expect(namesIn("returnable")[0]).toBe("Soonest"), { timeout: 10_000 });
    await row("Soonest").findByText("Request return");
    expect(namesIn("returnable")).toHaveLength(25);
    expect(new Set(dryRun.mock.calls.flatMap(([offers]) => offers.map(({ item }) => item.tokenId))).size).toBeLessThan(
      200,
    );
    await press("Show more (978)");
    expect(namesIn("returnable")).toHaveLength(75);
  });

  it("answers Select all before it draws the selected rows, a page at a time", async () => {
    const demo = demoSource();
    prints(demo, 87, { holder: "alice" });
    const drawn = new Set();
    render(
      <RefundProvider source={demo} wallet={demo.wallet()} storage={null}>
        <Profiler id="rows" onRender={() => drawn.add(document.querySelectorAll("[data-selected]").length)}>
          <ReturnsCenter collections={collections} />
        </Profiler>
      </RefundProvider>,
    );
    await screen.findByText("Show more (65)");
    fireEvent.click(screen.getByLabelText("Select all"));
    await screen.findByText("Return selected (90)");
    await waitFor(() => expect([...drawn]).toEqual([0, 25, 50, 75, 90]));
  });
});

describe("AddToCalendar", () => {
  it("saves a reminder that is still ahead, however long the page has stood open", () => {
    vi.useFakeTimers({ now: Date.UTC(2030, 0, 1), toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const window = { status: "open", deadline: { at: Date.UTC(2030, 0, 1, 10), estimated: false } } as const;
    const onClick = vi.fn((event) => event.preventDefault());
    render(
      <AddToCalendar state={{ status: "open", eligibility: "eligible", isHolder: true, window }} onClick={onClick} />,
    );
    const saved = () => decodeURIComponent(screen.getByRole("link").getAttribute("href")!);
    expect(saved()).toContain("DTSTART:20300101T050000Z");
    vi.setSystemTime(Date.UTC(2030, 0, 1, 8));
    fireEvent.click(screen.getByRole("link"));
    expect(saved()).toContain("DTSTART:20300101T090000Z");
    expect(onClick).toHaveBeenCalledOnce();
  });
});

describe("ReturnReceipt", () => {
  const ether = (value: bigint) => ({ value, decimals: 18, symbol: "ETH", currency: "eth" });
  const window = { status: "none", deadline: null } as const;
  const receipt = {
    state: { status: "pending", step: "completed", isHolder: false, window } as const,
    lines: [
      {
        item: { ...collections[1]!, name: "<b>Credits</b>" },
        quantity: 1_500n,
        unit: { ...ether(0n), decimals: 3, symbol: "CRED" },
      },
    ],
    agreed: ether(123_456_789_012_345_678n),
    fee: ether(10n ** 14n),
    feeEstimated: true,
    endedAt: Date.UTC(2030, 0, 2, 3, 4),
    transaction: "0xabc",
    explorerUrl: "javascript:alert(1)",
  };

  it("shows exact sums, guesses none, and saves what it shows", () => {
    render(
      <RefundProvider timeZone="UTC">
        <ReturnReceipt receipt={receipt} />
      </RefundProvider>,
    );
    const saved = decodeURIComponent(screen.getByText("Save").getAttribute("href")!);
    for (const text of [
      "<b>Credits</b>",
      "1.5 CRED",
      "0.123456789012345678 ETH",
      "Amount not confirmed",
      "about 0.0001 ETH",
      "January 2, 2030",
      "0xabc",
    ]) {
      expect(screen.getByRole("article")).toHaveTextContent(text);
      expect(saved).toContain(text);
    }
    expect(screen.queryByText("View in explorer")).toBeNull();
  });
});
