import type { Meta, StoryObj } from "@storybook/react-vite";
import { expect } from "storybook/test";
import { stocked } from "../support/demo.js";
import { CHAIN_CONTROLS, ON_DEMAND, OwnedItem, type ChainArgs } from "../support/owned-item.js";
import { expectNone, find, press, pressNamed, REQUEST, requestAndConfirm } from "../support/play.js";

export default {
  title: "Prototypes/2 Owned item",
  render: (args) => <OwnedItem {...args} />,
  args: { blockTime: 0, outcome: "completed" },
  argTypes: CHAIN_CONTROLS,
} satisfies Meta<ChainArgs>;

type Story = StoryObj<ChainArgs>;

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
  async play() {
    await requestAndConfirm();
    await find("[data-refund=strip][data-step=submitted]");
    await pressNamed("Mine a block");
    await find("[data-refund=strip][data-step=confirmed]");
    await expect(await find("[data-refund=button]")).toHaveAttribute("aria-busy", "true");
    await expectNone("[name=sell]");
  },
};

/** The deadline passes while the page is open. */
export const Expired: Story = {
  async play() {
    await find(REQUEST);
    await pressNamed("Pass the deadline");
    await find("[data-refund=button][data-kind=final]");
    await expectNone("button[data-refund=button], [data-refund=countdown]");
    await find("[name=sell]");
  },
};

export const PutUpForSale: Story = {
  async play() {
    await find(REQUEST);
    await press("[name=sell]");
    await find(".notice [data-resale=transfers]");
  },
};

export const GivenAway: Story = {
  async play() {
    await find(REQUEST);
    await press("[name=transfer]");
    await find(".notice");
    await expectNone(`${REQUEST}, [name=sell]`);
  },
};

export const FinalSale: Story = {
  parameters: { controls: { disable: true } },
  render: () => <OwnedItem item={stocked("Slate", 88, { deadline: undefined })} />,
  async play() {
    await find("[data-refund=panel][data-status=non-refundable]");
    await expectNone("[data-refund=button]");
  },
};
