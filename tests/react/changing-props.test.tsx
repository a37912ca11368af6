import { act, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { lazy, Suspense } from "react";
import { ConfirmModal, CountdownTimer, DeadlineTooltip, PurchaseModal, RefundBadge } from "refundkit";
import { RefundButton, RefundProvider } from "refundkit";
import { demoSource, samplePlans, sampleStates } from "refundkit/testing";
import { expect, it, vi } from "vitest";
import { spiedDemo } from "../support/demo";
import { Owned, page, part } from "../support/page";
import { button, press, shows } from "../support/screen";

const stuck = { demo: { outcome: "stuck" } };

it("opens the dialog for another item while the first one's return is out, and never by itself", async () => {
  let name = "refundable";
  const { demo, rerender } = page((chain) => <Owned item={chain[name]} />, stuck);
  await press("Request return");
  await press("Confirm return");
  await shows("strip", "waiting for the network");
  name = "lastDay";
  rerender();
  await press("Request return");
  await shows("modal", /Tide #2.*0.08 ETH/);
  await press("Cancel");
  act(() => demo.configure({ outcome: "completed" }));
  await waitFor(() => expect(demo.refunded("alice")).toBeGreaterThan(0n));
  expect(part("modal")).toBeNull();
});

it("opens from its trigger while a return is out, for the same items and for more", async () => {
  let names = ["refundable"];
  const ui = (chain) => <ConfirmModal items={names.map((name) => chain[name])}>Return selected</ConfirmModal>;
  const { rerender } = page(ui, stuck);
  await press("Return selected");
  await press("Confirm return");
  await press("Return selected");
  await shows("modal", "A return of this item is under way.");
  await press("Close");

  names = ["refundable", "lastDay"];
  rerender();
  await press("Return selected");
  await shows("modal", /Tide #20.08 ETH.*Dune #1A return of this item is under way.*You receive0.08 ETH/);
  expect(await button("Confirm return")).toBeEnabled();
});

it("stays out of the wallet's way though the host keeps it open", async () => {
  const { source } = page(({ refundable }) => <ConfirmModal item={refundable} open />, stuck);
  await press("Confirm return");
  await waitFor(() => expect(source.send).toHaveBeenCalled());
  expect(part("modal")).toBeNull();
});

it("lets no item of several hold up the others", async () => {
  let open = false;
  const ui = ({ refundable, lastDay }) => {
    const items = [refundable, lastDay, { ...lastDay, tokenId: "0x2" }, { ...lastDay, tokenId: -1, name: "Odd" }];
    return [<Owned key="one" item={refundable} />, <ConfirmModal key="many" items={items} open={open} />];
  };
  const { source, rerender } = page(ui, { ...stuck, onEvent() {} });
  await press("Request return");
  await press("Confirm return");
  await shows("strip", "waiting for the network");
  open = true;
  rerender();
  await shows(
    "modal",
    /Can be returnedTide #20.08 ETHCan’t be returnedDune #1A return.*under way.OddWe couldn’t check/,
  );
  await press("Confirm return");
  await waitFor(() => expect(source.send).toHaveBeenCalledTimes(2));
});

it("tells the developer of too many items", async () => {
  const onEvent = vi.fn();
  const many = (item) => Array.from({ length: 201 }, (_, tokenId) => ({ ...item, tokenId }));
  page(({ refundable }) => <ConfirmModal items={many(refundable)} open />, { onEvent });
  await waitFor(() => expect(onEvent.mock.lastCall[0].error.code).toBe("limit-exceeded"));
});

it("forgets one account's maximum when another takes over", async () => {
  const { demo, wallet, divisible } = page(({ divisible }) => <ConfirmModal item={divisible} open />);
  await shows("modal", /up to 100 CRED.*0.5 ETH/);
  await user.type(await screen.findByLabelText("Quantity"), "0");
  act(() => {
    demo.set({ ...divisible, holder: "bob", quantity: { ...divisible.quantity, value: 2_000_000_000n } });
    wallet.switchAccount("bob");
  });
  await shows("modal", /up to 2,000 CRED.*0.25 ETH/);
});

it("checks the seller afresh each time the purchase dialog opens", async () => {
  const demo = demoSource();
  let { dryRun } = demo;
  const ui = ({ listed }) => (
    <PurchaseModal item={listed}>
      <button>Buy</button>
    </PurchaseModal>
  );
  page(ui, { source: { ...demo, dryRun: (...asked) => dryRun(...asked) } });
  await press("Buy");
  await press("Confirm purchase");
  dryRun = () => new Promise(() => {});
  await press("Buy");
  expect(await button("Confirm purchase")).toBeDisabled();
});

it("wants a controlled plan acknowledged again when its warning changes", async () => {
  const modal = (plan) => <ConfirmModal {...sampleStates.open} plan={plan} open />;
  const { rerender } = render(modal(samplePlans.paysLess));
  await user.click(await screen.findByRole("checkbox"));
  rerender(modal({ ...samplePlans.paysLess }));
  expect(await button("Confirm return")).toBeEnabled();
  rerender(modal(samplePlans.unmeasured));
  expect(await button("Confirm return")).toBeDisabled();
});

it("gives a tooltip the item of the badge inside it", async () => {
  page(({ listed }) => (
    <DeadlineTooltip>
      <RefundBadge item={listed} />
    </DeadlineTooltip>
  ));
  await user.tab();
  await shows("tooltip", "The holder can return this item until");
});

it.each([
  ["a countdown with its live region", CountdownTimer, "countdown"],
  ["a button with its reason", RefundButton, "button"],
])("anchors a tooltip to %s, and not to what follows it", async (_, Part, name) => {
  const { demo, lastDay } = page(({ lastDay }) => (
    <DeadlineTooltip item={lastDay}>
      <Part />
    </DeadlineTooltip>
  ));
  if (name === "button") act(() => demo.set({ ...lastDay, blocked: "locked" }));
  await waitFor(() => expect(part(name).nextElementSibling).not.toBeNull());
  act(() => part(name).focus());
  await waitFor(() => expect(part(name)).toHaveAccessibleDescription(/Mar|20\d\d/));
});

it("goes on to the second signature though a Suspense fallback hid the provider during the first", async () => {
  const { demo, source, wallet, refundable, lastDay } = spiedDemo();
  let sign;
  source.send.mockImplementationOnce(
    (...asked) => new Promise((resolve) => (sign = () => resolve(demo.send(...asked)))),
  );
  const Never = lazy(() => new Promise(() => {}));
  const tree = (isLoading) => (
    <Suspense fallback="Loading">
      <RefundProvider source={source} wallet={wallet} storage={null}>
        <ConfirmModal items={[refundable, lastDay]} defaultOpen />
        {isLoading && <Never />}
      </RefundProvider>
    </Suspense>
  );
  const { rerender } = render(tree(false));
  await shows("modal", "You receive0.16 ETH");
  await press("Confirm return");
  await waitFor(() => expect(sign).toBeDefined());
  rerender(tree(true));
  expect(await screen.findByText("Loading")).toBeVisible();
  rerender(tree(false));
  await act(async () => sign());
  await waitFor(() => expect(demo.refunded("alice")).toBe(160_000_000_000_000_000n));
});
