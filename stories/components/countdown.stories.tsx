import type { Meta, StoryObj } from "@storybook/react-vite";
import { CountdownTimer, type CountdownTimerProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<CountdownTimerProps>>;

export default {
  ...sampled<CountdownTimerProps>("CountdownTimer", (props) => <CountdownTimer {...props} />, {
    shows: ["deadlineInDays"],
  }),
  title: "Components/CountdownTimer",
  component: CountdownTimer,
  tags: ["autodocs"],
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const LastDay: Story = inState("lastDay");
export const LastHour: Story = inState("lastHour");
export const EstimatedDate: Story = inState("estimated");
