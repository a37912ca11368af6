import type { Meta, StoryObj } from "@storybook/react-vite";
import { PurchaseModal, type PurchaseModalProps } from "refundkit";
import { fn } from "storybook/test";
import { ether } from "../support/samples.js";
import { openFor, type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<PurchaseModalProps>>;

export default {
  ...sampled<PurchaseModalProps>("PurchaseModal", (props, { viewMode }) => (
    <PurchaseModal {...openFor(viewMode)} {...props}>
      {viewMode === "story" && <button className="host-button">Buy</button>}
    </PurchaseModal>
  )),
  title: "Components/PurchaseModal",
  component: PurchaseModal,
  tags: ["autodocs"],
  args: { price: ether(0.08), onConfirm: fn() },
} satisfies Meta<Sampled<PurchaseModalProps>>;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const WouldNotPay: Story = inState("listed", { outlook: { resale: "unknown", pays: false } });
