import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement } from "react";
import { RefundPanel } from "refundkit";
import type { DemoItem } from "refundkit/testing";
import { expect } from "storybook/test";
import { stocked, useDemoSource, Visitor } from "../support/demo.js";
import { Listing } from "../support/listing.js";
import { CONFIRM, expectNone, find, press, REQUEST } from "../support/play.js";

interface EdgeCaseProps {
  item: DemoItem;
}

function EdgeCase({ item }: EdgeCaseProps): ReactElement {
  return (
    <Visitor source={useDemoSource({ items: [item] })}>
      <div className="beside">
        <Listing item={item} price={item.price} />
        <RefundPanel item={item} />
      </div>
    </Visitor>
  );
}

export default {
  title: "Designers/Edge cases",
  render: (args) => <EdgeCase {...args} />,
  play: async () => void (await find(REQUEST)),
} satisfies Meta<EdgeCaseProps>;

type Story = StoryObj<EdgeCaseProps>;

export const LongName: Story = { args: { item: stocked("Moss", 19, { name: "Overgrown".repeat(23).slice(0, 200) }) } };

export const LongNameInTheDialog: Story = {
  ...LongName,
  async play() {
    await press(REQUEST);
    await find(CONFIRM);
  },
};

export const BrokenImage: Story = {
  args: { item: stocked("Tide", 7, { image: "data:image/png;base64,broken" }) },
  async play({ canvasElement }) {
    await find(REQUEST);
    await expectNone("img", canvasElement);
  },
};

const ABOVE_SAFE = 2n ** 53n + 1n;

/** An id and an amount that a JavaScript number would round. */
export const BigNumbers: Story = {
  args: {
    item: stocked("Ember", 0, {
      name: "Ember",
      tokenId: ABOVE_SAFE,
      price: { value: ABOVE_SAFE, decimals: 0, symbol: "PTS", currency: "demo:points" },
    }),
  },
  async play() {
    await press(REQUEST);
    const total = await find("[data-refund-part=total] [data-refund-part=value]");
    await expect(total.textContent.replace(/\D/g, "")).toBe("9007199254740993");
  },
};
