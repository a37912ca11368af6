import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement, ReactNode } from "react";
import {
  ConfirmModal,
  CountdownTimer,
  DeadlineTooltip,
  ListingCard,
  PurchaseModal,
  RefundButton,
  RefundPanel,
  RefundRoot,
  RefundStatusStrip,
  RefundTerms,
  ResaleNote,
} from "refundkit";
import { samplePlans, sampleStates } from "refundkit/testing";
import { ether, type SampleName, sampleOf } from "../support/samples.js";

export default { title: "Designers/Sheet" } satisfies Meta;

const MAIN: SampleName[] = ["open", "pending", "expired", "nonRefundable", "rejected", "loading", "unavailable"];

function Sample({ name, children }: { name: SampleName; children?: ReactNode }): ReactElement {
  return (
    <RefundRoot {...sampleOf(name)}>
      <div className="stack parts">
        <h2 className="caption">{name}</h2>
        <DeadlineTooltip />
        <CountdownTimer />
        <div>
          <RefundButton plan={samplePlans.full} />
        </div>
        <RefundStatusStrip />
        <RefundTerms />
        <ResaleNote resale="transfers" />
      </div>
      {children}
    </RefundRoot>
  );
}

/** A row for each state, a column for each component. */
export const EveryComponent: StoryObj = {
  render: () => (
    <div className="stack">
      {MAIN.map((name) => (
        <div key={name} className="sheet">
          <Sample name={name}>
            <ListingCard price={ether(0.08)} />
            <RefundPanel plan={samplePlans.full} />
            <ConfirmModal inline open plan={samplePlans.full} />
            <PurchaseModal inline open price={ether(0.08)} />
          </Sample>
        </div>
      ))}
    </div>
  ),
};

/** All of `sampleStates`, which holds the finer steps between the main states. */
export const EverySample: StoryObj = {
  render: () => (
    <div className="sheet">
      {(Object.keys(sampleStates) as SampleName[]).map((name) => (
        <Sample key={name} name={name} />
      ))}
    </div>
  ),
};
