import type { Meta, StoryObj } from "@storybook/react-vite";
import { expect } from "storybook/test";
import { stocked } from "../support/demo.js";
import { ON_DEMAND, OwnedItem, type OwnedItemProps } from "../support/owned-item.js";
import { expectNone, find, pressNamed, REQUEST, requestAndConfirm } from "../support/play.js";

export default {
  title: "Prototypes/2 Owned item",
  render: (args) => <OwnedItem {...args} />,
} satisfies Meta<OwnedItemProps>;

type Story = StoryObj<OwnedItemProps>;

/** Left for you to return by hand. A block takes a second and a half. */
export const Eligible: Story = {
  args: { blockTime: 1_500 },
  async play() {
    await find(REQUEST);
    await expect(await find("[data-refund=countdown]")).toHaveTextContent(/12/);
    await expect(await find("[data-refund-part=next]")).toBeVisible();
  },
};

export const Pending: Story = {
  args: { blockTime: ON_DEMAND },
  async play({ canvas }) {
    await requestAndConfirm();
    await find("[data-refund=strip][data-step=submitted]");
    await pressNamed("Mine a block");
    await find("[data-refund=strip][data-step=confirmed]");
    await expect(await find("[data-refund=button]")).toHaveAttribute("aria-busy", "true");
    await expect(canvas.queryByRole("button", { name: "Sell" })).toBeNull();
  },
};

/** The deadline passes while the page is open. */
export const Expired: Story = {
  async play({ canvas }) {
    await find(REQUEST);
    await pressNamed("Pass the deadline");
    await find("[data-refund=button][data-kind=final]");
    await expectNone("button[data-refund=button], [data-refund=countdown]");
    await expect(canvas.getByRole("button", { name: "Sell" })).toBeVisible();
  },
};

export const FinalSale: Story = {
  render: () => <OwnedItem item={stocked("Slate", 88, { deadline: undefined })} />,
  async play() {
    await find("[data-refund=panel][data-status=non-refundable]");
    await expectNone("[data-refund=button]");
  },
};
