import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement } from "react";
import { ConfirmModal, RefundPanel } from "refundkit";
import { expect, userEvent, waitFor } from "storybook/test";
import { inDays, stocked, useDemoSource, Visitor } from "../support/demo.js";
import { ENGLISH } from "../support/note.js";
import { CHAIN_CONTROLS, OwnedItem, type ChainArgs } from "../support/owned-item.js";
import { CONFIRM, expectNone, figure, find, press, pressNamed, REQUEST, requestAndConfirm } from "../support/play.js";
import { ether } from "../support/samples.js";

export default {
  title: "Prototypes/3 Confirmation",
  render: (args) => <OwnedItem {...args} />,
  args: { blockTime: 0, outcome: "completed" },
  argTypes: CHAIN_CONTROLS,
} satisfies Meta<ChainArgs>;

type Story = StoryObj<ChainArgs>;

const TOTAL = "[data-refund=modal] [data-refund-part=total]";

export const Review: Story = {
  async play() {
    await press(REQUEST);
    await expect(await find(TOTAL)).toHaveTextContent(figure("0.08"));
    await expect(await find("[data-refund=modal]")).toHaveTextContent("Dune #42");
    await find(CONFIRM);
  },
};

export const Success: Story = {
  async play() {
    await requestAndConfirm();
    const strip = await find("[data-refund=strip][data-step=completed]");
    await expect(strip).toHaveTextContent(figure("0.08"));
    await find("a[href*=explorer]", strip);
    await waitFor(() => expect(strip).toHaveFocus());
  },
};

function rejectedAs(outcome: ChainArgs["outcome"]): Story {
  return {
    args: { outcome },
    async play() {
      await requestAndConfirm();
      await find("[data-refund=strip][data-status=rejected] a[href*=explorer]");
      await expectNone(`${REQUEST}, [data-kind=retry], [data-refund=badge][data-tone=refundable]`);
    },
  };
}

export const RejectedAsExpired: Story = rejectedAs("expired");
export const RejectedAsAlreadyUsed: Story = rejectedAs("already-used");
export const RejectedAsNotEligible: Story = rejectedAs("not-eligible");

/** The dry run passed, but the seller's funds were gone by the time the return was mined. */
export const Reverted: Story = {
  args: { outcome: "seller-cannot-pay" },
  async play() {
    await requestAndConfirm();
    await find("[data-refund=strip][data-status=rejected]");
    await find("[data-refund=button][data-kind=retry]");
  },
};

export const PaysLessThanListed: Story = {
  render: (args) => <OwnedItem {...args} item={stocked("Dune", 42, { paysPercent: 25 })} />,
  async play() {
    await press(REQUEST);
    await expect(await find(TOTAL)).toHaveTextContent(figure("0.02"));
    await expectNone(CONFIRM);
    await press("[data-refund-part=checkbox]");
    await find(CONFIRM);
  },
};

const BASKET = [
  stocked("Dune", 42),
  stocked("Tide", 7, { price: ether(0.12) }),
  stocked("Ember", 3, { deadline: inDays(-3) }),
];

function Basket(chain: ChainArgs): ReactElement {
  const source = useDemoSource({ items: BASKET, ...chain });
  return (
    <Visitor source={source}>
      <div className="stack">
        <div className="row">
          <ConfirmModal items={BASKET}>
            <button className="host-button" {...ENGLISH}>
              Return all three
            </button>
          </ConfirmModal>
        </div>
        <div className="columns">
          {BASKET.map((item) => (
            <RefundPanel key={item.name} item={item} />
          ))}
        </div>
      </div>
    </Visitor>
  );
}

/** Of three items, one is past its deadline. The total counts only the other two. */
export const PartialEligibility: Story = {
  render: (args) => <Basket {...args} />,
  async play() {
    await find(REQUEST);
    await pressNamed("Return all three");
    await expect(await find("[data-refund=modal] [data-refused]")).toHaveTextContent("Ember #3");
    await expect(await find(TOTAL)).toHaveTextContent(figure("0.2"));
  },
};

const CREDITS = stocked("Iris", 0, {
  contract: "credits",
  tokenId: undefined,
  name: "Studio credits",
  price: ether(0.5),
  quantity: { value: 100n, decimals: 0, symbol: "CRED", currency: "demo:credits" },
});

export const PartOfAHolding: Story = {
  render: (args) => <OwnedItem {...args} item={CREDITS} />,
  async play() {
    await press(REQUEST);
    const quantity = await find("[data-refund-part=input]");
    await userEvent.clear(quantity);
    await userEvent.type(quantity, "30");
    await expect(await find(TOTAL)).toHaveTextContent(figure("0.15"));
  },
};
