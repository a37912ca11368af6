import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundStatusStrip, type RefundStatusStripProps } from "refundkit";
import { fn } from "storybook/test";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<RefundStatusStripProps>>;

export default {
  ...sampled<RefundStatusStripProps>("RefundStatusStrip", (props) => <RefundStatusStrip {...props} />, {
    shows: ["price"],
    tellsRejection: true,
  }),
  title: "Components/RefundStatusStrip",
  component: RefundStatusStrip,
  tags: ["autodocs"],
  args: { onDismiss: fn(), onStartAgain: fn() },
} satisfies Meta;

// Pending leads, since the strip shows nothing until there is a return.
export { Pending, Rejected, Open, Expired, NonRefundable, Loading, Unavailable } from "../support/states.js";

export const Signing: Story = inState("signing");
export const Slow: Story = inState("slow");
export const Confirmed: Story = inState("confirmed");
export const Completed: Story = inState("completed");
export const RejectedAsAlreadyUsed: Story = inState("rejectedAlreadyUsed");
export const RejectedAsNotEligible: Story = inState("rejectedNotEligible");
export const PaidLessThanAgreed: Story = inState("completedShort");
export const ReadyToClaim: Story = inState("claimable");
