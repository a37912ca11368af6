import type { ReactElement } from "react";
import { RefundPanel } from "refundkit";
import type { DemoItem, DemoOptions } from "refundkit/testing";
import { Backstage, stocked, useDemoSource, Visitor } from "./demo.js";
import { MINUTE } from "./samples.js";

/** Long enough that a return waits for "Mine a block", and short enough to leave the countdown as it reads. */
export const ON_DEMAND = 10 * MINUTE;

export const hostActions = (
  <>
    <button className="host-button">Sell</button>
    <button className="host-button">Transfer</button>
  </>
);

export interface OwnedItemProps extends Pick<DemoOptions, "blockTime" | "outcome"> {
  item?: DemoItem;
}

export function OwnedItem({ item = stocked("Dune", 42), blockTime, outcome }: OwnedItemProps): ReactElement {
  const source = useDemoSource({ items: [item], blockTime, outcome });
  return (
    <Visitor source={source}>
      <div className="stage stack">
        <RefundPanel item={item} actions={hostActions} />
        <Backstage
          actions={{
            "Mine a block": () => source.advance(blockTime ?? 0),
            "Pass the deadline": () => source.setTime((item.deadline ?? source.now()) + MINUTE),
          }}
        />
      </div>
    </Visitor>
  );
}
