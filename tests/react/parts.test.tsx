import { act, cleanup, render, screen, waitFor } from "@testing-library/react";
import { createRef } from "react";
import { RefundProvider } from "refundkit";
import { defineCopy } from "refundkit/core";
import en from "refundkit/locales/en";
import * as parts from "refundkit/parts";
import { samplePlans, sampleStates } from "refundkit/testing";
import { describe, expect, it, vi } from "vitest";
import { page } from "../support/page";

const { Item, PurchaseDialog, RefundRoot, ReturnAction, ReturnDialog, ReturnStatus, TermsTooltip } = parts;
const item = { ...sampleStates.open.item, image: "/dune.png", policyUrl: "https://shop.example/returns" };
const sample = ({ state, now }, changes?) => ({ item, now, state: { ...state, ...changes } });
const open = sample(sampleStates.open, { payout: sampleStates.open.state.quote });
const pending = (changes) => sample(sampleStates.pending, changes);
const marked = Object.fromEntries(Object.entries(en.words).map(([key, text]) => [key, `¡${text}`]));
const foreign = defineCopy(marked, { language: "de" });
const paused = { step: "approving", action: "return", paused: true, approvalStands: true };
const noop = () => {};
const handlers = { onDismiss: noop, onStartAgain: noop, onClaim: noop, onContinue: noop, onRevokeApproval: noop };

const inside = (Root, props) => (part) => <Root {...props}>{part}</Root>;
const within = (outer, Inner) => (part) => outer(<Inner>{part}</Inner>);
const root = (subject = open) => inside(RefundRoot, subject);
const action = (subject = open) => inside(ReturnAction.Root, subject);
const status = (subject) => inside(ReturnStatus.Root, { ...subject, ...handlers });
const tooltip = inside(TermsTooltip.Root, { ...open, open: true });
const returning = inside(ReturnDialog.Root, { ...open, plan: samplePlans.paysLess, open: true });
const buying = inside(PurchaseDialog.Root, { ...open, status: "failed", open: true });
const dialogParts = (name, Dialog, wrap) => ({
  [`${name}.Trigger`]: { wrap },
  [`${name}.Overlay`]: { wrap: within(wrap, Dialog.Portal), words: false },
  [`${name}.Content`]: { wrap: within(wrap, Dialog.Portal), words: false },
  [`${name}.Title`]: { wrap },
  [`${name}.Cancel`]: { wrap },
  [`${name}.Confirm`]: { wrap },
});

/** Each part that draws an element, in a place where it does. `words: false`: it has none of its own to translate. */
const CASES = {
  Badge: { wrap: root() },
  Countdown: { wrap: root() },
  Terms: { wrap: root() },
  ResaleNote: { wrap: root() },
  "Item.Root": { wrap: root(), words: false },
  "Item.Image": { wrap: root(), words: false },
  "Item.Name": { wrap: root({ ...open, item: { ...item, name: undefined } }) },
  "Item.Price": { wrap: root(), props: { price: open.state.quote } },
  "Item.PolicyLink": { wrap: root() },
  "TermsTooltip.Trigger": { wrap: inside(TermsTooltip.Root, open), plain: true },
  "TermsTooltip.Content": { wrap: (part) => tooltip([<TermsTooltip.Trigger key="trigger" />, part]) },
  "ReturnAction.Button": { wrap: action() },
  "ReturnAction.Reason": { wrap: action(sample(sampleStates.blocked)) },
  "ReturnAction.Payout": { wrap: action() },
  "ReturnAction.NextSteps": { wrap: action() },
  "ReturnAction.Notice": { wrap: action(sample(sampleStates.nonRefundable)) },
  "ReturnStatus.Root": { wrap: root(pending()) },
  "ReturnStatus.Steps": { wrap: status(pending()) },
  "ReturnStatus.Message": { wrap: status(pending()) },
  "ReturnStatus.Link": { wrap: status(pending()) },
  "ReturnStatus.Dismiss": { wrap: status(sample(sampleStates.completed)) },
  "ReturnStatus.StartAgain": { wrap: status(sample(sampleStates.slow)) },
  "ReturnStatus.Claim": { wrap: status(pending({ step: "claimable" })) },
  "ReturnStatus.Continue": { wrap: status(pending(paused)) },
  "ReturnStatus.RevokeApproval": { wrap: status(pending(paused)) },
  ...dialogParts("ReturnDialog", ReturnDialog, returning),
  "ReturnDialog.Lines": { wrap: returning, words: false },
  "ReturnDialog.Totals": { wrap: returning },
  "ReturnDialog.Warnings": { wrap: returning },
  "ReturnDialog.Acknowledge": { wrap: returning },
  "ReturnDialog.NextSteps": { wrap: returning },
  "ReturnDialog.Irreversible": { wrap: returning },
  "ReturnDialog.Quantity": { live: ({ divisible }) => ({ item: divisible, open: true }) },
  "ReturnDialog.Progress": { live: ({ refundable, lastDay }) => ({ items: [refundable, lastDay], defaultOpen: true }) },
  ...dialogParts("PurchaseDialog", PurchaseDialog, buying),
  "PurchaseDialog.Terms": { wrap: buying },
  "PurchaseDialog.Price": { wrap: buying, props: { price: "1 ETH" } },
  "PurchaseDialog.Status": { wrap: buying },
};
const NO_ELEMENT = /^RefundRoot$|\.(Portal|preload)$|^(TermsTooltip|ReturnAction|\w+Dialog)\.Root$/;

it("covers every part", () => {
  const names = Object.entries(parts).flatMap(([name, part]) =>
    "Root" in part ? Object.keys(part).map((inner) => `${name}.${inner}`) : name,
  );
  expect(Object.keys(CASES).sort()).toEqual(names.filter((name) => !NO_ELEMENT.test(name)).sort());
});

describe.each(Object.entries(CASES))("%s", (name, { wrap, live, props, words = true, plain }) => {
  const Part = name.split(".").reduce((scope, key) => scope[key], parts);

  async function show(more?, copy?) {
    const part = <Part key="part" data-testid="it" {...props} {...more} />;
    if (!live) render(<RefundProvider copy={copy}>{wrap(part)}</RefundProvider>);
    else {
      const ui = (chain) => inside(ReturnDialog.Root, live(chain))([<ReturnDialog.Confirm key="go" />, part]);
      page(ui, { copy, storage: null, demo: { outcome: "stuck" } });
      const confirm = document.querySelector("[data-refund-part=confirm]");
      await waitFor(() => expect(confirm).toBeEnabled());
      if (Part === ReturnDialog.Progress) await act(async () => confirm.click());
    }
    return screen.findByTestId("it");
  }

  it("takes a ref, a class and DOM props, and has no class of ours", async () => {
    const [ref, onKeyDown] = [createRef(), vi.fn()];
    const element = await show({ ref, className: "mine", style: { order: 3 }, onKeyDown });
    await waitFor(() => expect(ref.current).toBe(element));
    expect([element.className, element.style.order]).toEqual(["mine", "3"]);
    expect(element.querySelector("[class]")).toBeNull();
    expect(element.getAttributeNames().filter((each) => /^(item|state|now|sale|aschild)$/.test(each))).toEqual([]);
    act(() => void element.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true })));
    expect(onKeyDown).toHaveBeenCalledOnce();
  });

  it("lets children replace its words", async () => {
    expect((await show({ children: "Mine" })).textContent).toBe("Mine");
  });

  it("renders as its child, whose own content stays", async () => {
    const ref = createRef();
    const children = (
      <aside ref={ref} className="inner">
        Mine
      </aside>
    );
    const element = await show({ asChild: true, className: "outer", children });
    expect([element, element.className, element.textContent]).toEqual([ref.current, "outer inner", "Mine"]);
  });

  if (plain) return;

  it("gives a function child its words and state", async () => {
    const children = vi.fn(({ defaultChildren }) => <b>{defaultChildren}</b>);
    const element = await show({ children });
    expect(element.firstElementChild.tagName).toBe("B");
    expect(element.textContent !== "").toBe(words || Part === ReturnDialog.Lines);
    if (Part !== Item.Price && !name.endsWith("Overlay")) {
      expect(Object.keys(children.mock.lastCall[0]).length).toBeGreaterThan(1);
    }
  });

  if (!words) return;

  it("speaks the provider's language, in its own element and in an empty child", async () => {
    const textOf = async (...given) => {
      const { textContent } = await show(...given);
      cleanup();
      return textContent;
    };
    const [english, translated] = [await textOf(), await textOf({}, foreign)];
    expect(translated).not.toBe(english);
    expect(await textOf({ asChild: true, children: <aside /> }, foreign)).toBe(translated);
  });
});

it.each([
  [ReturnDialog.Confirm, "ReturnDialog.Root"],
  [PurchaseDialog.Confirm, "PurchaseDialog.Root"],
  [ReturnAction.Button, "ReturnAction.Root"],
  [ReturnStatus.Message, "ReturnStatus.Root"],
  [TermsTooltip.Trigger, "TermsTooltip.Root"],
])("names the missing root %#", (Part, name) => {
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  expect(() => render(<Part />)).toThrow(`<${name}>`);
  quiet.mockRestore();
});
