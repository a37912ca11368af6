import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { render, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { RefundProvider } from "refundkit";
import { demoSource } from "refundkit/testing";
import { afterAll, expect, it, vi } from "vitest";
import { root } from "../../scripts/commands.mjs";
import { codeBlocks } from "../support/code-blocks";

// Inside the checkout, so that a recipe's imports resolve.
mkdirSync(join(root, ".cache"), { recursive: true });
const folder = mkdtempSync(join(root, ".cache/recipes-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function renderRecipe(name, demo, account, props) {
  const path = join(folder, `${name}.tsx`);
  writeFileSync(path, codeBlocks(`docs/recipes/${name}.md`)[0].code);
  const { default: Recipe } = await import(/* @vite-ignore */ path);
  render(
    <RefundProvider source={demo} wallet={demo.wallet(account)} storage={null}>
      <Recipe {...props} />
    </RefundProvider>,
  );
}

const press = async (label) => userEvent.click(await screen.findByText(label, { selector: ":enabled" }));
const texts = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);

it("the grid's filter keeps what would be paid, soonest first", async () => {
  const demo = demoSource();
  demo.set({ ...demo.items.listed, blocked: "seller-cannot-pay" });
  const { divisible, ...prints } = demo.items;
  await renderRecipe("grid", demo, null, { items: Object.values(prints) });
  expect(texts("[data-refund-part=name]")).toHaveLength(5);
  await userEvent.click(screen.getByRole("checkbox"));
  await waitFor(() => expect(texts("[data-refund-part=name]")).toEqual(["Tide #2", "Dune #1"]));
});

it("the checkout hands on the quantity and the terms, shows the purchase as done, and sells again", async () => {
  const demo = demoSource();
  const buy = vi.fn(async () => {});
  await renderRecipe("checkout", demo, "alice", { item: demo.items.listed, buy });
  await press("Buy");
  await press("Add one to 1");
  await press("Confirm purchase");
  await screen.findByText("Your purchase is complete.");
  const payout = { value: String(demo.items.listed.price.value) };
  expect(JSON.parse(JSON.stringify(buy.mock.calls))).toMatchObject([[2, { state: { status: "open", payout } }]]);
  expect(screen.getByText("Add one to 2").disabled).toBe(true);

  await userEvent.keyboard("{Escape}");
  await press("Buy");
  await press("Confirm purchase");
  await waitFor(() => expect(buy).toHaveBeenCalledTimes(2));
});

it("the design system's parts see a return through", async () => {
  const demo = demoSource();
  await renderRecipe("design-system", demo, "alice", { item: demo.items.refundable });
  await press("Request return");
  await press("Confirm return");
  await screen.findByText(/You were refunded 0\.08\sETH/);
  expect(demo.refunded("alice")).toBe(demo.items.refundable.price.value);
});
