import type { Meta, StoryObj } from "@storybook/react-vite";
import type { MouseEvent } from "react";
import { ListingCard, type ListingCardProps } from "refundkit";
import { ether } from "../support/samples.js";
import { type Sampled, sampled } from "../support/sampled.js";
import { inState } from "../support/states.js";

type Story = StoryObj<Sampled<ListingCardProps>>;

export default {
  ...sampled<ListingCardProps>("ListingCard", (props) => <ListingCard {...props} />, "stage-card"),
  title: "Components/ListingCard",
  component: ListingCard,
  tags: ["autodocs"],
  args: { price: ether(0.08), action: <button className="host-button">Buy</button> },
} satisfies Meta<Sampled<ListingCardProps>>;

export { Open, Pending, Expired, NonRefundable, Rejected, Loading, Unavailable } from "../support/states.js";

export const BeforePurchase: Story = inState("beforePurchase");
export const Resale: Story = inState("listed", { sale: "resale", resale: "transfers" });
export const OneBigLink: Story = inState("listed", {
  href: "/prints/42",
  onClick: (event: MouseEvent) => event.preventDefault(),
});
