import { act, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { ListingCard, PurchaseModal, RefundProvider, RefundTerms } from "refundkit";
import { demoSource, sampleStates } from "refundkit/testing";
import { describe, expect, it, vi } from "vitest";
import { page, part } from "../support/page";
import { button, press, shows } from "../support/screen";

function resaleCard(changes, onConfirm?) {
  const action = <PurchaseModal onConfirm={onConfirm}>Buy</PurchaseModal>;
  return page(({ demo, listed }) => {
    demo.set({ ...listed, ...changes });
    return <ListingCard item={listed} sale="resale" action={action} />;
  });
}

describe("a resale's badge, line, tooltip and checkout agree", () => {
  it.each([
    [{ paysPercent: 20 }, /Pays only 0.016 ETH/, "A return pays you 0.016 ETH", /would pay you 0.016 ETH/],
    [{ resale: "ends" }, /^Final sale$/, "Refund doesn’t pass to you", /This resale is final/],
    [{ paysPercent: 0 }, /^Can’t be returned right now$/, "A return wouldn’t be paid", /would not have been paid/],
    [{ blocked: "locked" }, /Locked/, "Locked, so no returns for now", /locked or paused/],
  ])("for %j", async (changes, badge, line, sentence) => {
    resaleCard(changes);
    await shows("badge", badge);
    expect(part("resale-note").textContent).toBe(line);
    await user.tab();
    await shows("tooltip", sentence);
    await press("Buy");
    await shows("purchase", sentence);
    expect(part("purchase").querySelector("[data-refund=badge]")).toHaveTextContent(badge);
  });

  it("when controlled", () => {
    render(<ListingCard {...sampleStates.listed} sale="resale" resale="ends" />);
    expect([part("badge").textContent, part("card").dataset.tone]).toEqual(["Final sale", "final"]);
  });
});

it("gives onConfirm the terms that the buyer saw", async () => {
  const onConfirm = vi.fn();
  const { listed } = resaleCard({ paysPercent: 20 }, onConfirm);
  await press("Buy");
  await waitFor(async () => expect(await button("Confirm purchase")).toBeEnabled());
  const seen = part("terms").textContent;
  await press("Confirm purchase");
  const [{ item, sale, state, text }] = onConfirm.mock.lastCall;
  expect([item, sale, state.payout.value, state.resale]).toEqual([listed, "resale", 16n * 10n ** 15n, "transfers"]);
  expect(text.join("").replaceAll(" ", "")).toBe(seen.replaceAll(" ", ""));
});

it("waits for the check, and says when it could not be made", async () => {
  const demo = demoSource();
  const failures = [];
  const dryRun = () => new Promise((_, reject) => failures.push(reject));
  render(
    <RefundProvider source={{ ...demo, dryRun }} onEvent={() => {}}>
      <PurchaseModal item={demo.items.listed} open />
    </RefundProvider>,
  );
  await waitFor(() => expect(failures).not.toEqual([]));
  expect(part("badge")).toHaveTextContent("Refundable until");
  expect(screen.getByRole("status")).toHaveTextContent("Checking return terms");
  expect(await button("Confirm purchase")).toBeDisabled();
  await act(async () => failures.forEach((reject) => reject(new Error("502"))));
  expect(await screen.findByRole("alert")).toHaveTextContent("couldn’t check whether a return would be paid");
  expect(await button("Confirm purchase")).toBeEnabled();
});

it("warns in the terms on a source that has only `inspect`", async () => {
  const demo = demoSource();
  const source = { ...demo, dryRun: undefined, inspect: async () => ({ resale: "unknown", pays: false }) };
  render(
    <RefundProvider source={source}>
      <RefundTerms item={demo.items.listed} />
    </RefundProvider>,
  );
  expect(await screen.findByRole("alert")).toHaveTextContent("would not have been paid");
});

it("asks for a wallet with the terms in view, and buys only on a second press", async () => {
  const demo = demoSource();
  const wallet = demo.wallet(null);
  const onConfirm = vi.fn();
  render(
    <RefundProvider source={demo} wallet={wallet}>
      <PurchaseModal item={demo.items.listed} onConnect={() => wallet.switchAccount("carol")} onConfirm={onConfirm}>
        Buy
      </PurchaseModal>
    </RefundProvider>,
  );
  await press("Buy");
  await press("Connect wallet");
  await button("Confirm purchase");
  await shows("purchase", "can return this item until");
  expect(onConfirm).not.toHaveBeenCalled();
  await press("Confirm purchase");
  expect(onConfirm).toHaveBeenCalledOnce();
});

it("has room for the host's quantity and fees, and stays open to show how the purchase goes", async () => {
  const onConfirm = vi.fn();
  const fees = [{ label: "Market fee", amount: "0.01 ETH" }];
  const given = { ...sampleStates.listed, fees, price: "1.01 ETH", details: <p>Two of them</p>, onConfirm };
  const modal = (props) => <PurchaseModal {...given} defaultOpen {...props} />;
  const { rerender } = render(modal({ status: "idle", disabled: true }));
  await shows("purchase", /Two of themMarket fee0.01 ETHPrice1.01 ETH/);
  expect(await button("Confirm purchase")).toBeDisabled();
  rerender(modal({ status: "idle" }));
  await press("Confirm purchase");

  rerender(modal({ status: "pending" }));
  await shows("purchase", /under way.CloseConfirm purchase$/);
  expect(await button("Confirm purchase")).toBeDisabled();
  rerender(modal({ status: "failed", message: "Someone else bought it first." }));
  expect(screen.getByRole("status")).toHaveTextContent("Someone else bought it first.");
  await press("Try again");
  rerender(modal({ status: "done" }));
  await shows("purchase", /Your purchase is complete.Close$/);
  expect(onConfirm).toHaveBeenCalledTimes(2);
});
