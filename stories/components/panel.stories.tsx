import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundPanel, type RefundPanelProps } from "refundkit";
import { samplePlans } from "refundkit/testing";
import { fn } from "storybook/test";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<RefundPanelProps>>;

export default {
  ...sampled<RefundPanelProps>("RefundPanel", (props) => <RefundPanel {...props} />),
  title: "Components/RefundPanel",
  component: RefundPanel,
  tags: ["autodocs"],
  args: { plan: samplePlans.full, onConfirm: fn(), actions: <button className="host-button">Sell</button> },
} satisfies Meta<Sampled<RefundPanelProps>>;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const LastDay: Story = inState("lastDay");
export const Blocked: Story = inState("blocked");
export const RightEnded: Story = inState("rightEnded");
export const Completed: Story = inState("completed");
