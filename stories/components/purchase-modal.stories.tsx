import type { Meta, StoryObj } from "@storybook/react-vite";
import { PurchaseModal, type PurchaseModalProps } from "refundkit";
import { fn } from "storybook/test";
import { HostButton } from "../support/host-button.js";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<PurchaseModalProps>>;

export default {
  ...sampled<PurchaseModalProps>(
    "PurchaseModal",
    (props, { price, isDocs }) => (
      <PurchaseModal inline={isDocs} {...props} price={price}>
        <HostButton says="buy" />
      </PurchaseModal>
    ),
    { shows: ["name", "price", "deadlineInDays"], code: ["price={price} onConfirm={buy}", "<button>Buy</button>"] },
  ),
  title: "Components/PurchaseModal",
  component: PurchaseModal,
  tags: ["autodocs"],
  args: { defaultOpen: true, price: 0.08, onConfirm: fn() },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const WouldNotPay: Story = inState("listed", { outlook: { resale: "unknown", pays: false } });
export const WithFees: Story = inState("listed", {
  price: 0.082,
  fees: [{ label: "Market fee", amount: "0.002 ETH" }],
});
export const PurchasePending: Story = inState("listed", { status: "pending" });
export const PurchaseFailed: Story = inState("listed", { status: "failed" });
export const PurchaseDone: Story = inState("listed", { status: "done" });
