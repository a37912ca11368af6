import type { Meta, StoryObj } from "@storybook/react-vite";
import { DeadlineTooltip, type DeadlineTooltipProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<DeadlineTooltipProps>>;

export default {
  ...sampled<DeadlineTooltipProps>(
    "DeadlineTooltip",
    (props, { isDocs }) => (
      <DeadlineTooltip side="bottom" align="start" open={(isDocs && props.defaultOpen) || undefined} {...props} />
    ),
    { shows: ["price", "deadlineInDays"], stage: "stage-tooltip" },
  ),
  title: "Components/DeadlineTooltip",
  component: DeadlineTooltip,
  tags: ["autodocs"],
  args: { defaultOpen: true },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const EstimatedDate: Story = inState("estimated");
