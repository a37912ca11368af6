import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement } from "react";
import { RefundPanel } from "refundkit";
import { type DemoShape, demoSource } from "refundkit/testing";
import { expect } from "storybook/test";
import { Backstage, useDemoSource, Visitor } from "../support/demo.js";
import { CHAIN_CONTROLS, ON_DEMAND } from "../support/owned-item.js";
import { CONFIRM, figure, find, press, pressNamed, REQUEST, requestAndConfirm } from "../support/play.js";
import { DAY } from "../support/samples.js";

interface ShapeProps {
  shape?: DemoShape;
  blockTime?: number;
}

function Shape({ shape = "membership", blockTime }: ShapeProps): ReactElement {
  const source = useDemoSource({ blockTime });
  const item = source.shapes[shape];
  const mine = (outcome: "completed" | "declined"): void => {
    source.configure({ outcome });
    source.advance(2 * blockTime!);
  };
  return (
    <Visitor source={source}>
      <div className="stage stack">
        <RefundPanel item={item} />
        <Backstage
          actions={{
            "Mine a block": blockTime ? () => mine("completed") : undefined,
            "Mine, then decline": blockTime ? () => mine("declined") : undefined,
            "Wait a week": item.claimAfter ? () => source.advance(7 * DAY) : undefined,
            "Cut the payout": blockTime ? () => source.set({ ...item, paysPercent: 20 }) : undefined,
          }}
        />
      </div>
    </Visitor>
  );
}

export default {
  title: "Prototypes/5 Other kinds of refund",
  render: (args) => <Shape key={args.shape} {...args} />,
  argTypes: {
    shape: { control: "select", options: Object.keys(demoSource().shapes) },
    blockTime: CHAIN_CONTROLS.blockTime,
  },
  // What matters of most kinds is what the dialog says beforehand.
  async play() {
    await press(REQUEST);
    await find(CONFIRM);
  },
} satisfies Meta<ShapeProps>;

type Story = StoryObj<ShapeProps>;

const strip = (step: string): string => `[data-refund=strip][data-step=${step}]`;

/** The refund falls each second, so the dialog promises "at least". The key is voided, not taken. */
export const Membership: Story = { args: { shape: "membership" } };

export const TicketThatStays: Story = { args: { shape: "keptTicket" } };

/** There is no token to hand back. */
export const Crowdfund: Story = { args: { shape: "crowdfund" } };

export const FeeMayBeCovered: Story = { args: { shape: "sponsored" } };

export const ApproveFirst: Story = { args: { shape: "approveFirst", blockTime: 1_500 } };

/** An edition can only be approved whole, so the last step takes the approval back. */
export const ApproveAll: Story = { args: { shape: "approveAll", blockTime: 1_500 } };

/** The buyer gave the approval, and then declined the return. */
export const ApprovalStands: Story = {
  args: { shape: "approveFirst", blockTime: ON_DEMAND },
  async play() {
    await requestAndConfirm();
    await find(`${strip("approving")} [data-refund-part=message]`);
    await pressNamed("Mine, then decline");
    await find("[data-action=revokeApproval]");
  },
};

export const CreditThenWithdraw: Story = { args: { shape: "credit", blockTime: 1_500 } };

export const PaidLater: Story = { args: { shape: "paidLater" } };

export const WaitingForTheClaim: Story = {
  ...PaidLater,
  async play() {
    await requestAndConfirm();
    await find(strip("waiting"));
  },
};

export const ReadyToClaim: Story = {
  ...PaidLater,
  async play(context) {
    await WaitingForTheClaim.play!(context);
    await pressNamed("Wait a week");
    await expect(await find(strip("claimable"))).toHaveTextContent(figure("0.08"));
    await find("[data-action=claim]");
  },
};

/** The seller cut the payout while the return was on its way. */
export const PaidLessThanAgreed: Story = {
  args: { shape: "ticket", blockTime: ON_DEMAND },
  async play() {
    await requestAndConfirm();
    await find(strip("submitted"));
    await pressNamed("Cut the payout");
    await pressNamed("Mine a block");
    const ending = await find("[data-refund=strip][data-outcome=short]");
    for (const sum of ["0.016", "0.08"]) await expect(ending).toHaveTextContent(figure(sum));
  },
};
