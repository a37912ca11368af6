import type { Meta, StoryObj } from "@storybook/react-vite";
import { ConfirmModal, type ConfirmModalProps } from "refundkit";
import { samplePlans } from "refundkit/testing";
import { fn } from "storybook/test";
import { openFor, type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<ConfirmModalProps>>;

export default {
  ...sampled<ConfirmModalProps>("ConfirmModal", (props, { viewMode }) => (
    <ConfirmModal {...openFor(viewMode)} {...props}>
      {viewMode === "story" && <button className="host-button">Open the dialog</button>}
    </ConfirmModal>
  )),
  title: "Components/ConfirmModal",
  component: ConfirmModal,
  tags: ["autodocs"],
  args: { plan: samplePlans.full, onConfirm: fn() },
} satisfies Meta<Sampled<ConfirmModalProps>>;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const PaysLess: Story = inState("open", { plan: samplePlans.paysLess });
export const Unmeasured: Story = inState("open", { plan: samplePlans.unmeasured });
export const Refused: Story = inState("open", { plan: samplePlans.refused });
