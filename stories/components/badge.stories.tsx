import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundBadge, type RefundBadgeProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<RefundBadgeProps>>;

export default {
  ...sampled<RefundBadgeProps>("RefundBadge", (props) => <RefundBadge {...props} />, { shows: ["deadlineInDays"] }),
  title: "Components/RefundBadge",
  component: RefundBadge,
  tags: ["autodocs"],
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const OnAListing: Story = inState("listed");
export const LastDay: Story = inState("lastDay");
export const EstimatedDate: Story = inState("estimated");
export const Subtle: Story = inState("listed", { variant: "subtle" });
export const Small: Story = inState("listed", { size: "sm" });
export const Large: Story = inState("listed", { size: "lg" });
