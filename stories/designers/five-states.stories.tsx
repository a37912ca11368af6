import type { Meta, StoryObj } from "@storybook/react-vite";
import { RefundPanel } from "refundkit";
import { samplePlans } from "refundkit/testing";
import type { PrintName } from "../support/art.js";
import { Listing } from "../support/listing.js";
import { Note } from "../support/note.js";
import { ether, print, type SampleName, sampleOf } from "../support/samples.js";

export default { title: "Designers/Five states" } satisfies Meta;

type Figure = [caption: string, sample: SampleName, name: PrintName, tokenId: number];

const FIGURES: Figure[] = [
  ["Open", "open", "Dune", 42],
  ["Pending", "confirmed", "Tide", 7],
  ["Rejected", "rejectedExpired", "Moss", 19],
  ["Expired", "expired", "Ember", 3],
  ["Never refundable", "nonRefundable", "Slate", 88],
];

/** The README's picture. */
export const FiveStates: StoryObj = {
  name: "Five states",
  render: () => (
    <div className="five-states">
      <figure>
        <figcaption>
          <Note>Before buying</Note>
        </figcaption>
        <div className="pair">
          <Listing {...sampleOf("listed", print("Iris", 11))} price={ether(0.08)} />
          <Listing {...sampleOf("listedFinalSale", print("Slate", 88))} price={ether(0.05)} />
        </div>
      </figure>
      {FIGURES.map(([caption, sample, name, tokenId]) => (
        <figure key={sample}>
          <figcaption>
            <Note>{caption}</Note>
          </figcaption>
          <RefundPanel
            {...sampleOf(sample, { ...print(name, tokenId), policyUrl: undefined })}
            plan={samplePlans.full}
          />
        </figure>
      ))}
    </div>
  ),
};
