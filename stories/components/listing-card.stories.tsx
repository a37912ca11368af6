import type { Meta, StoryObj } from "@storybook/react-vite";
import type { MouseEvent } from "react";
import { ListingCard, type ListingCardProps } from "refundkit";
import { HostButton } from "../support/host-button.js";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<ListingCardProps>>;

export default {
  ...sampled<ListingCardProps>("ListingCard", (props, { price }) => <ListingCard {...props} price={price} />, {
    shows: ["name", "price", "deadlineInDays"],
    code: ["price={price} action={<BuyButton />}"],
    stage: "stage-card",
  }),
  title: "Components/ListingCard",
  component: ListingCard,
  tags: ["autodocs"],
  args: { price: 0.08, action: <HostButton says="buy" /> },
} satisfies Meta;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const BeforePurchase: Story = inState("beforePurchase");
export const Resale: Story = inState("listed", { sale: "resale", resale: "transfers" });
export const OneBigLink: Story = inState("listed", {
  href: "/prints/42",
  onClick: (event: MouseEvent) => event.preventDefault(),
});
