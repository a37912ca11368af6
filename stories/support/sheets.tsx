import type { ReactElement, ReactNode } from "react";
import {
  ConfirmModal,
  CountdownTimer,
  DeadlineTooltip,
  ListingCard,
  PurchaseModal,
  RefundButton,
  RefundPanel,
  type RefundReason,
  RefundRoot,
  type RefundState,
  RefundStatusStrip,
  RefundTerms,
  ResaleNote,
} from "refundkit";
import { samplePlans, sampleStates } from "refundkit/testing";
import { ENGLISH, Note } from "./note.js";
import { ether, type SampleName, sampleOf } from "./samples.js";

const MAIN_STATES: [sample: SampleName, title: string, remark?: string][] = [
  ["open", "Open"],
  ["pending", "Pending"],
  ["expired", "Expired"],
  ["nonRefundable", "Non-refundable"],
  ["rejectedExpired", "Rejected", "The strip gives the reason. The rest shows the item as it now stands, as is meant."],
  ["loading", "Loading", "Not a state: nothing is claimed."],
  ["unavailable", "Unavailable", "Not a state: nothing is claimed."],
];

// prettier-ignore
const REASONS: RefundReason[] = [
  "expired", "already-used", "not-eligible", "not-owner", "not-open-yet", "locked", "too-many", "seller-cannot-pay",
  "takes-other", "amount-changed", "fee-changed", "interrupted", "not-paid", "no-gas", "cancelled", "dropped", "wrong-account", "wrong-chain",
  "no-connection", "wallet-failed", "unknown",
];

function Title({ children, remark }: { children: string; remark?: string }): ReactElement {
  return (
    <h2 className="sheet-title">
      <span {...ENGLISH}>
        {children} {remark && <small>{remark}</small>}
      </span>
    </h2>
  );
}

function Named({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div className="stack named">
      <Note>{name}</Note>
      {children}
    </div>
  );
}

const SMALL_PARTS = {
  "RefundBadge, DeadlineTooltip": <DeadlineTooltip />,
  CountdownTimer: <CountdownTimer />,
  RefundButton: <RefundButton plan={samplePlans.full} />,
  RefundStatusStrip: <RefundStatusStrip />,
  RefundTerms: <RefundTerms />,
  ResaleNote: <ResaleNote resale="transfers" />,
};

const LARGE_PARTS = {
  ListingCard: <ListingCard price={ether(0.08)} />,
  RefundPanel: <RefundPanel plan={samplePlans.full} />,
  ConfirmModal: <ConfirmModal inline open plan={samplePlans.full} />,
  PurchaseModal: <PurchaseModal inline open price={ether(0.08)} />,
};

const named = (parts: Record<string, ReactNode>): ReactElement[] =>
  Object.entries(parts).map(([name, part]) => (
    <Named key={name} name={name}>
      {part}
    </Named>
  ));

/** A row for each state, with every component named. */
export function EveryComponent(): ReactElement {
  return (
    <div className="stack sheets">
      {MAIN_STATES.map(([sample, title, remark]) => (
        <RefundRoot key={sample} {...sampleOf(sample)}>
          <Title remark={remark}>{title}</Title>
          <div className="sheet sheet-row">
            <div className="stack">{named(SMALL_PARTS)}</div>
            {named(LARGE_PARTS)}
          </div>
        </RefundRoot>
      ))}
    </div>
  );
}

/** All of `sampleStates`, which holds the finer steps between the main states. */
export function EverySample(): ReactElement {
  return (
    <div className="sheet">
      {(Object.keys(sampleStates) as SampleName[]).map((sample) => (
        <RefundRoot key={sample} {...sampleOf(sample)}>
          <div className="stack">
            <Title>{sample}</Title>
            {named(SMALL_PARTS)}
          </div>
        </RefundRoot>
      ))}
    </div>
  );
}

/** Each reason for a rejection, and each of `samplePlans`. */
export function EveryReason(): ReactElement {
  const rejected = sampleOf("rejected");
  return (
    <div className="stack">
      <Title>Reasons</Title>
      <div className="sheet">
        {REASONS.map((reason) => (
          <Named key={reason} name={reason}>
            <RefundStatusStrip {...rejected} state={{ ...(rejected.state as RefundState), reason } as RefundState} />
          </Named>
        ))}
      </div>
      <Title>Plans</Title>
      <div className="sheet">
        {Object.entries(samplePlans).map(([name, plan]) => (
          <Named key={name} name={name}>
            <ConfirmModal inline open {...sampleOf("open")} plan={plan} />
          </Named>
        ))}
      </div>
    </div>
  );
}
