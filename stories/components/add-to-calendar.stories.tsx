import type { Meta } from "@storybook/react-vite";
import { AddToCalendar, type AddToCalendarProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";

export default {
  ...sampled<AddToCalendarProps>("AddToCalendar", (props) => <AddToCalendar {...props} />),
  title: "Components/AddToCalendar",
  component: AddToCalendar,
  tags: ["autodocs"],
} satisfies Meta<Sampled<AddToCalendarProps>>;

export { Open } from "../support/states.js";
