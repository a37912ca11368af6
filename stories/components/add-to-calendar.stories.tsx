import type { Meta } from "@storybook/react-vite";
import { AddToCalendar, type AddToCalendarProps } from "refundkit";
import { sampled } from "../support/sampled.js";

export default {
  ...sampled<AddToCalendarProps>("AddToCalendar", (props) => <AddToCalendar {...props} />, {
    shows: ["deadlineInDays"],
  }),
  title: "Components/AddToCalendar",
  component: AddToCalendar,
  tags: ["autodocs"],
} satisfies Meta;

export { Open } from "../support/states.js";
