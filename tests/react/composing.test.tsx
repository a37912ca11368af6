import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { act, render, screen, waitFor, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { createRef, useState } from "react";
import { ConfirmModal, DeadlineTooltip, ListingCard, RefundBadge, RefundButton, RefundPanel } from "refundkit";
import { RefundProvider, RefundRoot, RefundStatusStrip, RefundTerms } from "refundkit";
import { useRefundAction, useRefundCopy, useRefunds, useReturnFlow } from "refundkit";
import { formatAmount, isRefundable } from "refundkit/core";
import de from "refundkit/locales/de";
import { Item, ReturnAction, ReturnDialog, ReturnStatus } from "refundkit/parts";
import { samplePlans, sampleStates } from "refundkit/testing";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { root } from "../../scripts/commands.mjs";
import { codeBlocks } from "../support/code-blocks";
import { spiedDemo } from "../support/demo";
import { Owned, page, part, pass } from "../support/page";
import { button, press, shows } from "../support/screen";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe("a dialog built from parts", () => {
  function Mine({ item, children }) {
    const [reason, setReason] = useState("");
    return (
      <ReturnDialog.Root item={item} note={reason}>
        <ReturnAction.Root>
          <ReturnAction.Button />
        </ReturnAction.Root>
        <ReturnStatus.Root />
        <ReturnDialog.Portal>
          <ReturnDialog.Content>
            <ReturnDialog.Title />
            <ReturnDialog.Lines>
              {(line) => (
                <section aria-label={line.name}>
                  <ReturnDialog.Quantity />
                </section>
              )}
            </ReturnDialog.Lines>
            <ReturnDialog.Totals />
            {children}
            <input aria-label="Reason" value={reason} onChange={(event) => setReason(event.target.value)} />
            <ReturnDialog.Cancel />
            <ReturnDialog.Confirm asChild>
              <div role="button" />
            </ReturnDialog.Confirm>
          </ReturnDialog.Content>
        </ReturnDialog.Portal>
      </ReturnDialog.Root>
    );
  }
  const paysHalf = ({ demo, refundable }) => (demo.set({ ...refundable, paysPercent: 50 }), refundable);

  it("returns what was typed, with the host's note, and reports its openings", async () => {
    const [onEvent, onReturned] = [vi.fn(), vi.fn()];
    page(({ divisible }) => <Mine item={divisible} />, { onEvent, onReturned });
    await press("Request return");
    await press("Cancel");
    await press("Request return");
    const field = await within(await screen.findByRole("region", { name: "Studio credits" })).findByLabelText(
      "Quantity",
    );
    await user.clear(field);
    await user.type(field, "40");
    await user.type(screen.getByLabelText("Reason"), "Too many");
    await shows("modal", "You receive0.2 ETH");
    await press("Confirm return");
    await shows("strip", "You were refunded 0.2 ETH");
    expect(onReturned.mock.lastCall[0].note).toBe("Too many");
    const events = onEvent.mock.calls.map(([event]) => event).filter(({ type }) => type === "dialog");
    expect(events.map(({ action }) => action)).toEqual(["opened", "dismissed", "opened"]);
  });

  it.each([
    [<ReturnDialog.Acknowledge key="tick" />, "<ReturnDialog.Warnings> in"],
    [<ReturnDialog.Warnings key="warnings" />, "<ReturnDialog.Acknowledge> in"],
  ])("cannot confirm a warning that it does not show, and says why %#", async (half, missing) => {
    const complaints = vi.spyOn(console, "error").mockImplementation(() => {});
    const { source } = page((chain) => <Mine item={paysHalf(chain)}>{half}</Mine>);
    await press("Request return");
    await shows("modal", "0.04 ETH");
    for (const tick of screen.queryAllByRole("checkbox")) await user.click(tick);
    await user.click(await button("Confirm return"));
    await waitFor(() => expect(complaints).toHaveBeenCalledWith(expect.stringContaining(missing)));
    expect(await button("Confirm return")).toHaveAttribute("aria-disabled", "true");
    expect(source.send).not.toHaveBeenCalled();
  });

  it("keeps an element of any kind inert until the warning is ticked", async () => {
    const complaints = vi.spyOn(console, "error");
    const both = [<ReturnDialog.Warnings key="warnings" />, <ReturnDialog.Acknowledge key="tick" />];
    const { source } = page((chain) => <Mine item={paysHalf(chain)}>{both}</Mine>);
    await press("Request return");
    await shows("modal", "pays less");
    await user.click(await button("Confirm return"));
    expect(source.send).not.toHaveBeenCalled();
    await user.click(screen.getByRole("checkbox"));
    await user.click(await button("Confirm return"));
    await shows("strip", "0.04 ETH");
    expect(complaints.mock.calls.filter(([message]) => /refundkit/.test(message))).toEqual([]);
  });

  it("draws the child's content once for each line", () => {
    render(
      <ReturnDialog.Root plan={samplePlans.partial}>
        <table>
          <ReturnDialog.Lines asChild>
            <tbody>
              <tr>
                <td>
                  <Item.Name />
                </td>
              </tr>
            </tbody>
          </ReturnDialog.Lines>
        </table>
      </ReturnDialog.Root>,
    );
    expect(screen.getAllByRole("row").map((row) => row.textContent)).toEqual(["Dune #42", "Tide #7", "Ember #3"]);
  });
});

describe("a dialog left open", () => {
  async function openFor(change) {
    vi.useFakeTimers();
    const { demo, source } = page(({ refundable }) => <ConfirmModal item={refundable} open inline />);
    let isChanged = false;
    source.prepare.mockImplementation(async (...asked) => {
      const plan = { ...(await demo.prepare(...asked)), warnings: ["partly-measured"] };
      return isChanged ? { ...plan, calls: await Promise.all(plan.calls.map(change)) } : plan;
    });
    await vi.waitFor(async () => (await pass(), screen.getByRole("checkbox")));
    act(() => screen.getByRole("checkbox").click());
    isChanged = true;
    return source;
  }
  const times = (amount, factor) => ({ ...amount, value: (amount.value * factor) / 10n });
  const confirm = () => screen.getByRole("button", { name: "Confirm return" });

  it("shows the fee as it now is, and keeps the tick", async () => {
    await openFor((call) => ({ ...call, fee: times(call.fee, 100n) }));
    await pass(31_000);
    expect(part("modal")).toHaveTextContent("about 0.0025 ETH");
    expect(confirm()).toBeEnabled();
  });

  it("wants a sum that has fallen accepted again", async () => {
    await openFor((call) => ({ ...call, payout: times(call.payout, 5n) }));
    await pass(31_000);
    expect(part("modal")).toHaveTextContent("You receive0.04 ETH");
    expect(confirm()).toBeDisabled();
  });

  it("withdraws figures that could not be renewed", async () => {
    await openFor(() => new Promise(() => {}));
    await pass(61_000);
    expect(part("modal")).not.toHaveTextContent("ETH");
    expect(confirm()).toBeDisabled();
  });

  it("sends nothing on a plan from before the device slept", async () => {
    const source = await openFor((call) => ({ ...call, fee: times(call.fee, 100n) }));
    vi.setSystemTime(Date.now() + 3_600_000);
    act(() => confirm().click());
    await pass(100);
    expect(source.send).not.toHaveBeenCalled();
    expect(part("modal")).toHaveTextContent("about 0.0025 ETH");
  });
});

describe("the hooks", () => {
  it("take a return through in the provider's language", async () => {
    function Headless({ item }) {
      const action = useRefundAction(item);
      const flow = useReturnFlow([{ item }], { enabled: !!action.open });
      const copy = useRefundCopy();
      if (!action.open) return action.canPress && <button onClick={action.press}>{action.label}</button>;
      return (
        <button disabled={!flow.canConfirm} onClick={flow.confirm} title={formatAmount(item.price, copy)}>
          {flow.text.confirm?.label} {copy.words.youReceive} {flow.text.totals}
        </button>
      );
    }
    const { demo, refundable } = page((chain) => <Headless item={chain.refundable} />, { copy: de });
    await press(de.words.requestReturn);
    const name = `${de.words.confirmReturn} ${de.words.youReceive} 0,08 ETH`;
    expect(await button(name)).toHaveAttribute("title", "0,08 ETH");
    await press(name);
    await waitFor(() => expect(demo.refunded("alice")).toBe(refundable.price.value));
  });

  it("filter a list by what a dry run finds, only when asked, and give each result its item", async () => {
    const List = ({ items, check }) => (
      <output>
        {useRefunds(items, { check }).flatMap((result) => (isRefundable(result) ? result.item.name : []))}
      </output>
    );
    let check = false;
    const { rerender } = page(({ demo, listed, refundable }) => {
      if (!check) demo.set({ ...listed, paysPercent: 0 });
      return <List items={[listed, refundable]} check={check} />;
    });
    await screen.findByText("Moss #5Dune #1");
    check = true;
    rerender();
    await screen.findByText("Dune #1");
  });

  it("keep an item and its strip in the list that the docs show, until it is dismissed", async () => {
    const { code } = codeBlocks("docs/hooks.md").find((block) => block.code.includes("function useReturnable"));
    const path = join(root, ".cache", `use-returnable-${process.pid}.ts`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
    onTestFinished(() => rmSync(path));
    const { useReturnable } = await import(/* @vite-ignore */ path);
    const List = ({ items }) => useReturnable(items).map((item) => <RefundPanel key={item.tokenId} item={item} />);
    page(({ refundable, expired }) => <List items={[expired, refundable]} />, { demo: { blockTime: 50 } });
    await press("Request return");
    const panel = part("panel");
    await press("Confirm return");
    await shows("strip", "You were refunded");
    expect(part("panel")).toBe(panel);
    await press("Dismiss");
    await waitFor(() => expect(part("panel")).toBeNull());
  });

  it("count the signatures though the host's list drops each item as its return begins", async () => {
    const All = ({ items }) => {
      const returnable = useRefunds(items).filter(isRefundable);
      return <ConfirmModal items={returnable.map(({ item }) => item)}>Return all</ConfirmModal>;
    };
    page(({ refundable, lastDay }) => <All items={[refundable, lastDay]} />, { demo: { blockTime: 150 } });
    await press("Return all");
    await shows("modal", "0.16 ETH");
    await press("Confirm return");
    await shows("progress", "Return 2 of 2");
  });
});

describe("an item's identity", () => {
  it("keeps three items on an unconfigured chain as three rows", async () => {
    const { source, wallet, refundable } = spiedDemo();
    const key = (item) => (item.chainId === 999 ? expect.unreachable("no such chain") : source.key(item));
    const items = [refundable, ...[1, 2, 3].map((tokenId) => ({ chainId: 999, contract: "far", tokenId }))];
    render(
      <RefundProvider source={{ ...source, key }} wallet={wallet} onEvent={() => {}}>
        <ConfirmModal items={items} open />
      </RefundProvider>,
    );
    await shows("modal", /Dune #1.*Can’t be returnedItem #1.*Item #2.*Item #3.*You receive0.08 ETH/);
  });

  it("is the source's key, which may tell apart two items of one spelling", async () => {
    const { source, refundable, expired } = spiedDemo();
    const real = (item) => (item.lot === "old" ? expired : refundable);
    const lots = { ...source, key: (item) => item.lot, read: (items, to) => source.read(items.map(real), to) };
    const badges = ["new", "old"].map((lot) => <RefundBadge key={lot} item={{ ...refundable, lot }} />);
    const { container } = render(<RefundProvider source={{ ...lots, dryRun: undefined }}>{badges}</RefundProvider>);
    await waitFor(() => expect(container).toHaveTextContent(/^Refundable until.*Final sale · Returns closed/));
  });
});

describe("the styled components", () => {
  it("keep a caller's button, and its ref, from the first read to the request", async () => {
    const [seen, ref] = [new Set(), (node) => void (node && seen.add(node))];
    page(({ refundable }) => (
      <RefundButton item={refundable} asChild ref={ref}>
        <button className="mine" />
      </RefundButton>
    ));
    const mine = document.querySelector(".mine");
    expect(mine).toHaveAttribute("aria-disabled", "true");
    await user.click(mine);
    expect(await button("Request return")).toBe(mine);
    expect([...seen]).toEqual([mine]);
  });

  it("put no element of ours in the ref of a caller's button", () => {
    const ref = createRef();
    render(
      <RefundButton {...sampleStates.expired} asChild ref={ref}>
        <button>Send it back</button>
      </RefundButton>,
    );
    expect([ref.current, screen.queryByRole("button")]).toEqual([null, null]);
    expect(part("button")).toHaveTextContent("Final sale");
  });

  it.each([
    [new URL("https://shop.example/returns"), "https://shop.example/returns"],
    [42, undefined],
    [Object.create(null), undefined],
  ])("take a policyUrl of any type %#", (policyUrl, href) => {
    render(<RefundTerms {...sampleStates.open} item={{ ...sampleStates.open.item, policyUrl }} />);
    expect(screen.queryByRole("link")?.href).toBe(href);
  });

  it("attach an open tooltip to nothing where its child renders nothing", async () => {
    render(
      <>
        <button>Unrelated</button>
        <DeadlineTooltip {...sampleStates.expired} open>
          <RefundStatusStrip />
        </DeadlineTooltip>
        <DeadlineTooltip {...sampleStates.open} open />
      </>,
    );
    await shows("tooltip", "You can return");
    expect(screen.getAllByRole("tooltip")).toHaveLength(1);
    expect(screen.getByText("Unrelated")).not.toHaveAttribute("aria-describedby");
  });

  it("give a card media, metadata, a router's link and children, each in its place", () => {
    const Link = ({ to, ...props }) => <a href={`#${to}`} {...props} />; // eslint-disable-line jsx-a11y/anchor-has-content
    render(
      <ListingCard {...sampleStates.listed} media={<canvas />} metadata="By Ada" link={<Link to="/42" />} price="1 ETH">
        <p>3 offers</p>
      </ListingCard>,
    );
    expect(part("card").firstElementChild.firstElementChild.tagName).toBe("CANVAS");
    expect(screen.getByRole("link", { name: "Dune #42" })).toHaveAttribute("href", "#/42");
    expect(part("card").lastElementChild).toHaveTextContent(/^Dune #42By AdaRefundable until.*3 offers1 ETH$/);
  });

  it.each([false, true])(
    "show the payout before the dialog, and no Sell after Dismiss (compact: %s)",
    async (compact) => {
      page(({ refundable }) => <RefundPanel item={refundable} compact={compact} actions={<button>Sell</button>} />);
      await shows("panel", /You would receive0.08 ETHRequest returnSell$/);
      expect(!screen.queryByText("What happens next")).toBe(compact);
      await press("Request return");
      await press("Confirm return");
      await press("Dismiss");
      await waitFor(() => expect(part("badge")).toHaveFocus());
      expect(part("panel")).toHaveTextContent("Returned");
      expect(part("panel")).not.toHaveTextContent(/Sell|Final sale/);
    },
  );

  it("keep focus in its place after Dismiss, and off another item's parts", async () => {
    function Row() {
      const [sample, setSample] = useState(sampleStates.completed);
      return <RefundStatusStrip {...sample} onDismiss={() => setSample(sampleStates.alreadyUsed)} />;
    }
    render(
      <ul>
        <li>
          <Owned {...sampleStates.open} />
        </li>
        <li data-testid="row">
          <Row />
        </li>
      </ul>,
    );
    await press("Dismiss");
    await waitFor(() => expect(screen.getByTestId("row")).toHaveFocus());
  });

  it("see a refund that is paid later through to its claim, with one button for it", async () => {
    const { demo } = page(({ demo }) => <RefundPanel item={demo.shapes.paidLater} />);
    const { claimAfter, price } = demo.shapes.paidLater;
    await shows("panel", /What happens next.*claim/);
    expect(part("panel")).not.toHaveTextContent("paid as soon as");
    await press("Request return");
    await press("Confirm return");
    await waitFor(() => expect(part("strip")).toHaveAttribute("data-step", "waiting"));
    act(() => demo.advance(claimAfter + 1000));
    await press("Claim refund");
    await shows("strip", "You were refunded");
    expect(demo.refunded("alice")).toBe(price.value);
  });

  it("take the words of a provider between them and their root", () => {
    render(
      <RefundRoot {...sampleStates.nonRefundable}>
        <RefundProvider copy={de}>
          <RefundBadge />
        </RefundProvider>
      </RefundRoot>,
    );
    expect(part("badge")).toHaveTextContent(de.words.finalSale);
  });
});
