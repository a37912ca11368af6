import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundPanel, type RefundPanelProps } from "refundkit";
import { fn } from "storybook/test";
import { HostButton } from "../support/host-button.js";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<RefundPanelProps>>;

export default {
  ...sampled<RefundPanelProps>("RefundPanel", (props, { plan }) => <RefundPanel {...props} plan={plan} />, {
    shows: ["name", "price", "deadlineInDays", "plan"],
    code: ["actions={<SellButton />}"],
    tellsRejection: true,
  }),
  title: "Components/RefundPanel",
  component: RefundPanel,
  tags: ["autodocs"],
  args: { plan: "full", onConfirm: fn(), actions: <HostButton says="sell" /> },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const LastDay: Story = inState("lastDay");
export const Compact: Story = inState("open", { compact: true });
export const Blocked: Story = inState("blocked");
export const RightEnded: Story = inState("rightEnded");
export const Completed: Story = inState("completed");
