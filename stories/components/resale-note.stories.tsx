import type { Meta, StoryObj } from "@storybook/react-vite";
import { ResaleNote, type ResaleNoteProps } from "refundkit";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<ResaleNoteProps>>;

export default {
  ...sampled<ResaleNoteProps>("ResaleNote", (props) => <ResaleNote {...props} />, { shows: ["price"] }),
  title: "Components/ResaleNote",
  component: ResaleNote,
  tags: ["autodocs"],
  args: { resale: "transfers" },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const RightEnds: Story = inState("listed", { resale: "ends" });
export const ForTheSeller: Story = inState("open", { audience: "seller" });
