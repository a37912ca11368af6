import { type ReactElement, useState } from "react";
import { RefundPanel, ResaleNote, useRefund } from "refundkit";
import type { DemoItem, DemoOptions, DemoOutcome, DemoSource } from "refundkit/testing";
import { Backstage, stocked, useDemoSource, Visitor } from "./demo.js";
import { HostButton } from "./host-button.js";
import { useHostWords } from "./host-words.js";
import { MINUTE } from "./samples.js";

/** Long enough that a return waits for "Mine a block", and short enough to leave the countdown as it reads. */
export const ON_DEMAND = 10 * MINUTE;

// The guide's three reasons come first.
// prettier-ignore
const OUTCOMES: DemoOutcome[] = [
  "completed", "expired", "already-used", "not-eligible", "declined", "stuck", "seller-cannot-pay", "not-paid",
  "dropped", "no-gas",
];
const SPEEDS = { 0: "instant", 1_500: "fast (1.5 s)", 12_000: "slow (12 s)", [ON_DEMAND]: "on demand" };

export const CHAIN_CONTROLS = {
  blockTime: {
    control: { type: "inline-radio", labels: SPEEDS },
    options: Object.keys(SPEEDS).map(Number),
    description: "How soon a block is mined.",
  },
  outcome: { control: "select", options: OUTCOMES, description: "How the next return goes." },
} as const;

export type ChainArgs = Pick<DemoOptions, "blockTime" | "outcome">;

/** The owner's panel, with the shop's Sell and Transfer for as long as the item is theirs. */
export function OwnerPanel({ source, item }: { source: DemoSource; item: DemoItem }): ReactElement {
  const { state } = useRefund(item);
  const words = useHostWords();
  const [isListed, setListed] = useState(false);
  const canAct = state?.isHolder && state.status !== "pending";
  const actions = canAct && (
    <>
      <HostButton says={isListed ? "unlist" : "sell"} onClick={() => setListed(!isListed)} />
      <HostButton says="transfer" onClick={() => source.transfer(item, "bob")} />
    </>
  );
  return (
    <div className="stack">
      <RefundPanel item={item} actions={actions || undefined} />
      {canAct && isListed && (
        <div className="notice" role="status">
          <strong>{words.forSale}</strong>
          <ResaleNote item={item} audience="seller" />
        </div>
      )}
      {state && !state.isHolder && state.status !== "pending" && (
        <div className="notice" role="status">
          {words.notYours}
        </div>
      )}
    </div>
  );
}

export function OwnedItem({
  item = stocked("Dune", 42),
  blockTime,
  outcome,
}: ChainArgs & { item?: DemoItem }): ReactElement {
  const source = useDemoSource({ items: [item], blockTime, outcome });
  const { deadline } = item;
  return (
    <Visitor source={source}>
      <div className="stage stack">
        <OwnerPanel source={source} item={item} />
        <Backstage
          actions={{
            "Mine a block": blockTime ? () => source.advance(blockTime) : undefined,
            "Pass the deadline": deadline ? () => source.setTime(Math.max(source.now(), deadline + MINUTE)) : undefined,
          }}
        />
      </div>
    </Visitor>
  );
}
