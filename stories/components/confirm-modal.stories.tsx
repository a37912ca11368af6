import type { Meta, StoryObj } from "@storybook/react-vite";
import { ConfirmModal, type ConfirmModalProps } from "refundkit";
import { fn } from "storybook/test";
import { ENGLISH } from "../support/note.js";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<ConfirmModalProps>>;

export default {
  ...sampled<ConfirmModalProps>(
    "ConfirmModal",
    (props, { plan, isDocs }) => (
      <ConfirmModal inline={isDocs} {...props} plan={plan}>
        <button className="host-button" {...ENGLISH}>
          Open the dialog
        </button>
      </ConfirmModal>
    ),
    { shows: ["name", "price", "plan"], code: ["", "<button>Return</button>"] },
  ),
  title: "Components/ConfirmModal",
  component: ConfirmModal,
  tags: ["autodocs"],
  args: { defaultOpen: true, plan: "full", onConfirm: fn() },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const PaysLess: Story = inState("open", { plan: "paysLess" });
export const Unmeasured: Story = inState("open", { plan: "unmeasured" });
export const Refused: Story = inState("open", { plan: "refused" });
