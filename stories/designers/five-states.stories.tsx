import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundPanel } from "refundkit";
import { samplePlans } from "refundkit/testing";
import type { PrintName } from "../support/art.js";
import { print, type SampleName, sampleOf } from "../support/samples.js";

export default { title: "Designers/Five states" } satisfies Meta;

type Figure = [caption: string, sample: SampleName, name: PrintName, tokenId: number];

const FIGURES: Figure[] = [
  ["Open", "open", "Dune", 42],
  ["Pending", "confirmed", "Tide", 7],
  ["Rejected", "rejected", "Moss", 19],
  ["Expired", "expired", "Ember", 3],
  ["Final sale", "nonRefundable", "Slate", 88],
];

/** The README's picture. */
export const FiveStates: StoryObj = {
  name: "Five states",
  render: () => (
    <div className="five-states">
      {FIGURES.map(([caption, sample, name, tokenId]) => (
        <figure key={sample}>
          <figcaption className="caption">{caption}</figcaption>
          <RefundPanel {...sampleOf(sample, print(name, tokenId))} plan={samplePlans.full} />
        </figure>
      ))}
    </div>
  ),
};
