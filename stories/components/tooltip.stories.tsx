import type { Meta, StoryObj } from "@storybook/react-vite";
import { DeadlineTooltip, type DeadlineTooltipProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<DeadlineTooltipProps>>;

export default {
  ...sampled<DeadlineTooltipProps>(
    "DeadlineTooltip",
    (props, { viewMode }) => (
      <DeadlineTooltip side="bottom" align="start" defaultOpen={viewMode === "story"} {...props} />
    ),
    "stage-tooltip",
  ),
  title: "Components/DeadlineTooltip",
  component: DeadlineTooltip,
  tags: ["autodocs"],
} satisfies Meta<Sampled<DeadlineTooltipProps>>;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const EstimatedDate: Story = inState("estimated");
