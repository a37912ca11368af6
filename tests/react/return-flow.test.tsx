import { act, render, screen, waitFor, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import {
  ConfirmModal,
  ListingCard,
  PurchaseModal,
  RefundButton,
  RefundProvider,
  RefundTerms,
  ResaleNote,
} from "refundkit";
import { useRefund, useReturnFlow, useReturns } from "refundkit";
import { samplePlans, sampleStates } from "refundkit/testing";
import { describe, expect, it, vi } from "vitest";
import { Owned, page, part } from "../support/page";
import { button, press, shows } from "../support/screen";

describe("returning an item", () => {
  it("goes from the button to the money, with the dialog gone before the wallet is asked", async () => {
    const onReturned = vi.fn();
    const { demo, source, refundable } = page(({ refundable }) => <Owned item={refundable} />, { onReturned });
    let dialogWhenAsked;
    source.send.mockImplementation((...asked) => ((dialogWhenAsked = part("modal")), demo.send(...asked)));
    await press("Request return");
    await shows(
      "modal",
      /Dune #1.*You receive0.08 ETH.*Network feeabout 0.00025 ETH.*What happens next.*can’t be undone/,
    );
    await press("Confirm return");
    await shows("strip", "You were refunded 0.08 ETH");
    expect([dialogWhenAsked, part("button"), part("countdown")]).toEqual([null, null, null]);
    expect(part("badge")).toHaveTextContent("Returned");
    await waitFor(() => expect(part("strip")).toHaveFocus());
    expect([demo.refunded("alice"), onReturned.mock.calls.length]).toEqual([refundable.price.value, 1]);
    await press("Dismiss");
    await waitFor(() => expect(part("badge")).toHaveFocus());
    expect([part("badge").textContent, part("strip"), part("tooltip")]).toEqual(["Returned", null, null]);
  });

  it("can no longer confirm once the deadline passes with the dialog open", async () => {
    const { demo, refundable } = page(({ refundable }) => <Owned item={refundable} />);
    await press("Request return");
    await shows("modal", "0.08 ETH");
    act(() => demo.setTime(refundable.deadline + 1));
    await shows("modal", "The return period has ended.");
    expect(screen.queryByRole("button", { name: "Confirm return" })).toBeNull();
    await press("Close");
    await waitFor(() => expect(part("button")).toHaveFocus());
    expect(part("button")).toHaveTextContent(/^Final sale · Returns closed/);
  });

  it("drops the plan when the account changes with the dialog open", async () => {
    const { wallet } = page(({ refundable }) => <Owned item={refundable} />);
    await press("Request return");
    await shows("modal", "0.08 ETH");
    act(() => wallet.switchAccount("bob"));
    expect(await button("Confirm return")).toBeDisabled();
    await shows("modal", "doesn’t hold the item");
  });

  it("drops the plan once the seller is known to be unable to pay", async () => {
    const { demo, refundable } = page(({ refundable }) => <Owned item={refundable} />);
    await press("Request return");
    await shows("modal", "0.08 ETH");
    act(() => demo.set({ ...refundable, paysPercent: 0 }));
    await shows("modal", "The seller can’t pay");
    expect(screen.queryByRole("button", { name: "Confirm return" })).toBeNull();
  });

  it("lets text with a value in it stand in for the label, and for nothing else", () => {
    const name = "Dune";
    const states = [sampleStates.open, sampleStates.pending];
    render(
      states.map((props, index) => (
        <RefundButton key={index} {...props}>
          Return {name}
        </RefundButton>
      )),
    );
    expect(screen.getAllByRole("button").map((each) => each.textContent)).toEqual([
      "Return Dune",
      "Return in progress",
    ]);
  });

  it("puts a warning beside its tick, and wants it acknowledged", async () => {
    const { demo, refundable } = page(({ refundable }) => <Owned item={refundable} />);
    act(() => demo.set({ ...refundable, paysPercent: 20 }));
    await press("Request return");
    await shows("modal", /0.016 ETH.*Listed refund0.08 ETH.*pays less than the seller lists.I understand/);
    expect(await button("Confirm return")).toBeDisabled();
    await user.click(screen.getByRole("checkbox"));
    await press("Confirm return");
    await shows("strip", "0.016 ETH");
  });

  it("retries in one click", async () => {
    const { demo } = page(({ refundable }) => <Owned item={refundable} />, { demo: { outcome: "dropped" } });
    await press("Request return");
    await press("Confirm return");
    await shows("strip", "The network dropped the request.");
    act(() => demo.configure({ outcome: "completed" }));
    await press("Try again");
    await shows("strip", "You were refunded");
  });

  it("returns part of a divisible item, with a live payout", async () => {
    const { demo } = page(({ divisible }) => <Owned item={divisible} />, { locale: "de" });
    await press("Request return");
    const field = await screen.findByLabelText("Quantity");
    await user.type(field, "1");
    expect(field).toHaveAccessibleDescription(/The most is 100/);
    expect(await button("Confirm return")).toBeDisabled();
    await press("Max");
    await shows("modal", "0,5 ETH");
    await user.clear(field);
    await user.paste(" 12,5 ");
    expect(part("modal")).not.toHaveTextContent("0,5 ETH");
    await shows("modal", "0,0625 ETH");
    await press("Confirm return");
    await shows("strip", "You were refunded 0,0625 ETH");
    expect(demo.refunded("alice")).toBe(62_500_000_000_000_000n);
    await press("Request return");
    expect(await screen.findByLabelText("Quantity")).toHaveValue("87,5");
  });

  it("takes Max from the dry run, where part of a holding cannot go back", async () => {
    const { demo, source } = page(({ divisible }) => <Owned item={divisible} />);
    const bought = (line) => ({ quantity: line.quantity ?? 40_000_000n, item: line.item });
    source.prepare.mockImplementation((lines, context) => demo.prepare(lines.map(bought), context));
    await press("Request return");
    await shows("modal", /You can return up to 40 CRED.*0.2 ETH/);
    expect(screen.getByLabelText("Quantity")).toHaveValue("40");
  });

  it("promises no return to a holder whose right has ended", async () => {
    page(
      ({ demo, refundable }) => (demo.set({ ...refundable, blocked: "not-eligible" }), (<Owned item={refundable} />)),
    );
    await shows("badge", "Can’t be returned");
    expect(part("countdown")).toBeNull();
  });

  it("lists which of several can be returned, and shows its progress", async () => {
    const ui = ({ refundable, lastDay, expired, listed }) => (
      <ConfirmModal items={[refundable, expired, lastDay, listed]} defaultOpen />
    );
    const { demo } = page(ui, { demo: { blockTime: 150 } });
    await shows("modal", "You receive0.16 ETH");
    const [can, cannot] = within(part("modal")).getAllByRole("list");
    expect(can).toHaveTextContent("Dune #10.08 ETHTide #20.08 ETH");
    expect(cannot).toHaveTextContent("Ember #3The return period has ended.Moss #5This account doesn’t hold the item.");
    await press("Confirm return");
    await shows("progress", "Return 2 of 2");
    await waitFor(() => expect(part("progress")).toBeNull());
    expect([demo.refunded("alice"), part("modal")]).toEqual([160_000_000_000_000_000n, null]);
  });

  it.each([
    [[10n, 20n], "30", "0.15 ETH"],
    [[undefined, 20n], "100", "0.5 ETH"],
  ])("adds up an item that is given twice, as `preview` does: %s", async (shares, quantity, payout) => {
    page(({ divisible }) => {
      const lines = shares.map((share) => ({
        item: { ...divisible },
        quantity: share && (divisible.quantity.value * share) / 100n,
      }));
      return <ConfirmModal lines={lines} defaultOpen />;
    });
    await shows("modal", `You receive${payout}`);
    expect(screen.getByRole("textbox")).toHaveValue(quantity);
  });

  it("works on the hooks alone", async () => {
    function Headless({ item }) {
      const { state, text } = useRefund(item);
      const flow = useReturnFlow([{ item }], { enabled: state?.eligibility === "eligible" });
      return (
        <>
          <button disabled={!flow.canConfirm} onClick={flow.confirm}>
            {text.button?.label}
          </button>
          <output>{useReturns().map(({ lines, state }) => `${lines[0].item.name} ${state.step}`)}</output>
        </>
      );
    }
    page(({ refundable }) => <Headless item={refundable} />);
    await press("Request return");
    await screen.findByText("Dune #1 completed");
  });
});

describe("the button", () => {
  it("is reached by Tab when blocked, says why, and does nothing", async () => {
    const onRequest = vi.fn();
    render(<RefundButton {...sampleStates.blocked} onRequest={onRequest} />);
    await user.tab();
    expect(part("button")).toHaveFocus();
    expect(part("button")).toHaveAccessibleDescription(/locked/);
    await user.keyboard("{Enter}");
    expect([onRequest.mock.calls, part("modal")]).toEqual([[], null]);
  });

  it("offers to connect only where the host can", async () => {
    const onConnect = vi.fn();
    page(({ refundable }) => <RefundButton item={refundable} />, { wallet: undefined, onConnect });
    await press("Connect wallet");
    expect(onConnect).toHaveBeenCalledOnce();
    expect(render(<RefundButton {...sampleStates.notConnected} />).container).toBeEmptyDOMElement();
  });

  it("offers to check again after an outage", async () => {
    const { source, demo } = page(({ source, refundable }) => {
      source.read.mockRejectedValue(new Error("<html>502"));
      return <Owned item={refundable} />;
    });
    await shows("badge", "Return terms unavailable");
    source.read.mockImplementation(demo.read);
    await press("Check again");
    await button("Request return");
  });

  it("lets a caller's text stand for the request alone", () => {
    const { rerender } = render(<RefundButton {...sampleStates.open}>Send it back</RefundButton>);
    expect(part("button")).toHaveTextContent(/^Send it back$/);
    rerender(<RefundButton {...sampleStates.pending}>Send it back</RefundButton>);
    expect(part("button")).toHaveTextContent(/^Return in progress$/);
  });

  it("confirms a controlled plan, but not for a state that has expired", async () => {
    const onConfirm = vi.fn();
    render(<RefundButton {...sampleStates.open} plan={samplePlans.full} onConfirm={onConfirm} />);
    await press("Request return");
    await press("Confirm return");
    expect(onConfirm).toHaveBeenCalledExactlyOnceWith(samplePlans.full);
    render(<ConfirmModal {...sampleStates.expired} plan={samplePlans.full} open />);
    expect(await button("Confirm return")).toBeDisabled();
  });
});

describe("before a purchase", () => {
  it("states the terms, warns of a contract that would not pay, then calls the host", async () => {
    const onConfirm = vi.fn();
    const action = (
      <PurchaseModal onConfirm={onConfirm}>
        <button>Buy</button>
      </PurchaseModal>
    );
    const { demo, listed } = page(({ listed }) => <ListingCard item={listed} action={action} />);
    act(() => demo.set({ ...listed, paysPercent: 0 }));
    await press("Buy");
    await shows("purchase", /Can’t be returned right now.*would not have been paid/);
    await press("Confirm purchase");
    expect([onConfirm.mock.calls.length, part("purchase")]).toEqual([1, null]);
  });

  it.each([
    ["transfers", "buyer", /comes with this item.*pay you 0.08 ETH, not the price you pay/],
    ["ends", "buyer", /doesn’t pass to you/],
    ["unknown", "buyer", /Don’t count on a refund/],
    ["transfers", "seller", /passes to the buyer/],
  ])("tells what a resale that %s means to a %s", async (resale, audience, text) => {
    page(({ demo, listed }) => (demo.set({ ...listed, resale }), (<ResaleNote item={listed} audience={audience} />)));
    await shows("resale-note", text);
  });

  it("keeps a listing's text as text, and its links to the web", () => {
    const item = { ...sampleStates.open.item, name: "<img src=x>", policyUrl: " JavaScript:x" };
    const subject = { ...sampleStates.open, item };
    render([<ListingCard key="card" {...subject} href={"java\nscript:x"} />, <RefundTerms key="terms" {...subject} />]);
    expect(part("card")).toHaveTextContent("<img src=x>");
    expect(document.querySelector("a, img")).toBeNull();
  });

  it("lets one bad item fail alone, and tells the developer why", async () => {
    const onEvent = vi.fn();
    page(({ listed }) => [-1, 5].map((tokenId) => <ListingCard key={tokenId} item={{ ...listed, tokenId }} />), {
      onEvent,
    });
    await screen.findByText(/Refundable until/);
    expect(part("card")).toHaveAttribute("data-status", "unavailable");
    expect(onEvent.mock.calls.map(([{ error }]) => error.message)).toEqual([expect.stringContaining("tokenId -1")]);
  });
});

it.each([
  [{ copy: { finalSale: "Non-refundable" } }, /defineCopy/],
  [{ timeZone: "Mars/Olympus" }, /timeZone "Mars\/Olympus"/],
  [{ source: {} }, /evmSource/],
])("the provider refuses %j", (props, message) => {
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  expect(() => render(<RefundProvider {...props} />)).toThrow(message);
  quiet.mockRestore();
});
