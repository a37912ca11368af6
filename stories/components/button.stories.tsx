import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundButton, type RefundButtonProps } from "refundkit";
import { fn } from "storybook/test";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<RefundButtonProps>>;

export default {
  ...sampled<RefundButtonProps>("RefundButton", (props, { plan }) => <RefundButton {...props} plan={plan} />, {
    shows: ["name", "price", "plan"],
  }),
  title: "Components/RefundButton",
  component: RefundButton,
  tags: ["autodocs"],
  args: { plan: "full", onConfirm: fn() },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const Checking: Story = inState("checking");
export const TryAgain: Story = inState("rejected");
export const Blocked: Story = inState("blocked");
export const Outline: Story = inState("open", { variant: "outline" });
export const Small: Story = inState("open", { size: "sm" });
export const Large: Story = inState("open", { size: "lg" });
