import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundTerms, type RefundTermsProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<RefundTermsProps>>;

export default {
  ...sampled<RefundTermsProps>("RefundTerms", (props) => <RefundTerms {...props} />, {
    shows: ["price", "deadlineInDays"],
  }),
  title: "Components/RefundTerms",
  component: RefundTerms,
  tags: ["autodocs"],
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const BeforePurchase: Story = inState("beforePurchase");
