import { act, render, screen, waitFor } from "@testing-library/react";
import { createRef } from "react";
import { hydrateRoot } from "react-dom/client";
import { renderToString } from "react-dom/server";
import * as kit from "refundkit";
import { checkVocabulary, createRefundStore } from "refundkit/core";
import { demoSource, sampleStates } from "refundkit/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { page, part } from "../support/page";

const { RefundProvider, RefundRoot, useRefundStore } = kit;
const popup = { isPopup: true, props: { open: true } };

describe.each([
  ["RefundBadge", "badge", {}],
  ["DeadlineTooltip", "tooltip", popup],
  ["CountdownTimer", "countdown", {}],
  ["RefundButton", "button", { tag: "button" }],
  ["ConfirmModal", "modal", popup],
  ["RefundStatusStrip", "strip", { needsReturn: true }],
  ["ListingCard", "card", {}],
  ["RefundPanel", "panel", {}],
  ["PurchaseModal", "purchase", popup],
  ["RefundTerms", "terms", {}],
  ["ResaleNote", "resale-note", {}],
])("%s", (name, role, { isPopup, props, needsReturn, tag: Tag = "aside" }) => {
  const Component = (more) => {
    const Part = kit[name];
    return <Part {...props} {...more} />;
  };
  const sample = needsReturn ? sampleStates.pending : sampleStates.open;
  const root = () => waitFor(() => (expect(part(role)).not.toBeNull(), part(role)));

  it("takes a ref, a class and DOM props, with no provider", async () => {
    const ref = createRef();
    const onKeyDown = vi.fn();
    render(
      <Component {...sample} ref={ref} className="mine" data-testid="it" style={{ order: 3 }} onKeyDown={onKeyDown} />,
    );
    const element = await root();
    expect(ref.current).toBe(element);
    expect(screen.getByTestId("it")).toBe(element);
    expect(element).toHaveClass("mine", "refund-part");
    expect(element.style.order).toBe("3");
    expect(element.dataset).toMatchObject({ status: sample.state.status, ...(needsReturn && { step: "submitted" }) });
    expect(element.getAttributeNames().filter((attribute) => ["item", "state", "now"].includes(attribute))).toEqual([]);
    act(() => void element.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true })));
    expect(onKeyDown).toHaveBeenCalledOnce();
  });

  it("has none of our classes, at any depth, when unstyled", async () => {
    render(<Component {...sample} unstyled className="mine" />);
    expect(await root()).toHaveAttribute("class", "mine");
    expect(document.querySelector("[class*=refund]")).toBeNull();
  });

  it("takes its subject from a RefundRoot", async () => {
    render(<RefundRoot {...sample}>{<Component />}</RefundRoot>);
    expect(await root()).toHaveAttribute("data-status", sample.state.status);
  });

  it.each(Object.keys(sampleStates))("tells the truth, in the vocabulary, when %s", async (key) => {
    const { state } = sampleStates[key];
    render(<Component {...sampleStates[key]} />);
    if (isPopup) await root();
    const text = document.body.textContent;
    expect(checkVocabulary(text)).toEqual([]);
    expect(text).not.toMatch(/[{}]|undefined|NaN/);
    if (typeof state === "string") expect(text).not.toMatch(/Final sale|Refundable/);
    if (state.eligibility !== "eligible") expect(text).not.toContain("Request return");
    expect([undefined, state.status ?? state]).toContain(part(role)?.dataset.status);
  });

  it("is live with an item written inline, at the cost of one read", async () => {
    let store;
    const Probe = () => ((store = useRefundStore()), null);
    const ui = ({ refundable }) => [<Component key="part" item={{ ...refundable }} />, <Probe key="probe" />];
    const { source, rerender, refundable } = page(ui, { demo: { outcome: "stuck" } });
    if (needsReturn) await act(async () => void store.requestReturn(await store.preview([{ item: refundable }])));
    await waitFor(() => expect(part(role)).toHaveAttribute("data-status", sample.state.status));
    await act(async () => rerender());
    expect(source.read).toHaveBeenCalledOnce();
  });

  it("names the missing provider", () => {
    const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => quiet.mockRestore());
    expect(() => render(<Component item={sample.item} open={undefined} />)).toThrow(/RefundProvider/);
  });

  it.each(["controlled", "live"])("renders on a server and hydrates, %s", async (form) => {
    const source = demoSource();
    const store = createRefundStore({ source });
    await store.load([source.items.refundable]);
    const subject = form === "live" ? { item: source.items.refundable } : sample;
    const tree = (
      <RefundProvider source={source} initialData={store.dehydrate()}>
        <Component {...subject} />
      </RefundProvider>
    );
    const container = document.body.appendChild(document.createElement("div"));
    container.innerHTML = renderToString(tree);
    const needsHolder = form === "live" && ["button", "strip"].includes(role);
    expect(part(role)?.dataset.status).toBe(isPopup || needsHolder ? undefined : sample.state.status);

    const complaints = vi.spyOn(console, "error");
    const hydrated = await act(async () => hydrateRoot(container, tree, { onRecoverableError: console.error }));
    if (isPopup) await root();
    act(() => hydrated.unmount());
    container.remove();
    expect(complaints).not.toHaveBeenCalled();
    complaints.mockRestore();
  });

  if (isPopup) return;

  it("renders as its child", async () => {
    const ref = createRef();
    render(
      <Component {...sample} asChild className="outer">
        <Tag ref={ref} className="inner" />
      </Component>,
    );
    expect(await root()).toBe(ref.current);
    expect(ref.current).toHaveClass("outer", "inner");
    expect(ref.current.textContent).not.toBe("");
  });
});
