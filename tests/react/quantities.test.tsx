import { render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { ConfirmModal, RefundProvider } from "refundkit";
import es from "refundkit/locales/es";
import { afterEach, expect, it, vi } from "vitest";
import { spiedDemo } from "../support/demo";
import { Owned, page } from "../support/page";
import { button, press, shows } from "../support/screen";

afterEach(() => void vi.restoreAllMocks());

const field = () => screen.findByRole("textbox");
async function type(text) {
  await user.clear(await field());
  await user.type(await field(), text);
}
const times = (amount, factor) => ({ ...amount, value: amount.value * factor });

/** On a chain that tells of no change until it is asked. */
async function withHolding() {
  const chain = spiedDemo();
  render(
    <RefundProvider source={chain.source} wallet={chain.wallet} storage={null}>
      <Owned item={chain.divisible} />
    </RefundProvider>,
  );
  await button("Request return");
  return chain;
}

async function withTenChosen() {
  const chain = await withHolding();
  await press("Request return");
  await type("10");
  await shows("modal", "You receive0.05 ETH");
  return chain;
}

it("shows the quantity that it will return, though the holding grew since it was read", async () => {
  const { demo, source, divisible } = await withHolding();
  demo.set({ ...divisible, quantity: times(divisible.quantity, 3n), price: times(divisible.price, 3n) });
  await press("Request return");
  await shows("modal", "You receive1.5 ETH");
  expect(await field()).toHaveValue("300");
  await press("Confirm return");
  await waitFor(() => expect(source.send).toHaveBeenCalled());
  expect(source.send.mock.calls[0][0].lines[0].quantity).toBe(300_000_000n);
});

it("keeps the part chosen for a second try", async () => {
  const { demo, divisible } = await withTenChosen();
  demo.set({ ...divisible, price: { ...divisible.price, value: divisible.price.value - 10n ** 16n } });
  await press("Confirm return");
  await shows("strip", "The refund changed");
  await press("Try again");
  await shows("modal", "You receive0.049 ETH");
  expect(await field()).toHaveValue("10");
});

it("keeps the part chosen when a new warning brings the dialog back", async () => {
  const { demo, source } = await withTenChosen();
  source.prepare.mockImplementation(async (...asked) => ({
    ...(await demo.prepare(...asked)),
    warnings: ["fee-exceeds-refund"],
  }));
  await press("Confirm return");
  await shows("modal", /You receive0.05 ETH.*The network fee is more than the refund/);
  expect(await field()).toHaveValue("10");
});

it("starts from all that is left once a part has gone back", async () => {
  await withTenChosen();
  await press("Confirm return");
  await shows("strip", "You were refunded 0.05 ETH");
  await press("Request return");
  expect(await field()).toHaveValue("90");
});

it("starts from all that is left once a retry has paid", async () => {
  const { demo } = await withTenChosen();
  demo.configure({ outcome: "dropped" });
  await press("Confirm return");
  await button("Try again");
  demo.configure({ outcome: "completed" });
  await press("Try again");
  await shows("strip", "You were refunded 0.05 ETH");
  await press("Request return");
  expect(await field()).toHaveValue("90");
});

it("lets the host's new quantity win over a choice that was declined", async () => {
  let quantity = 50_000_000n;
  const ui = ({ divisible }) => <ConfirmModal lines={[{ item: divisible, quantity }]}>Return</ConfirmModal>;
  const { source, rerender } = page(ui, { demo: { outcome: "declined" } });
  await press("Return");
  await press("Max");
  await shows("modal", "You receive0.5 ETH");
  await press("Confirm return");
  await waitFor(() => expect(source.send).toHaveResolved());
  quantity = 5_000_000n;
  rerender();
  await press("Return");
  expect(await field()).toHaveValue("5");
});

it("keeps the part and the true maximum of the one item of two that was declined", async () => {
  const { demo, source } = page((chain) => (
    <ConfirmModal items={[chain.refundable, chain.divisible]}>Return</ConfirmModal>
  ));
  const withoutGifts = (line) => ({ ...line, quantity: line.quantity ?? (line.item.quantity && 60_000_000n) });
  source.prepare.mockImplementation((lines, context) => demo.prepare(lines.map(withoutGifts), context));
  source.send.mockImplementationOnce(demo.send).mockResolvedValueOnce("declined");
  await press("Return");
  await shows("modal", "You receive0.38 ETH");
  await type("10");
  await shows("modal", "You receive0.13 ETH");
  await press("Confirm return");
  await waitFor(() => expect(source.send).toHaveResolvedTimes(2));
  await press("Return");
  expect(await field()).toHaveValue("10");
  expect(await field()).toHaveAccessibleDescription(/up to 60 /);
});

it("reads a number by the browser's region, where that is named by digits", async () => {
  vi.spyOn(navigator, "language", "get").mockReturnValue("es-419");
  page(({ divisible }) => <ConfirmModal item={divisible} open />, { copy: es });
  await type("1,500");
  expect(await field()).toHaveAccessibleDescription(/1500.*1\.5/);
});
