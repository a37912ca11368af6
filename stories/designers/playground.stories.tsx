import type { Meta, StoryObj } from "@storybook/react-vite";
import { type ReactElement, useEffect, useState } from "react";
import { Backstage, stocked, useDemoSource, Visitor } from "../support/demo.js";
import { Listing } from "../support/listing.js";
import { ENGLISH } from "../support/note.js";
import { CHAIN_CONTROLS, type ChainArgs, OwnerPanel } from "../support/owned-item.js";
import { find, REQUEST } from "../support/play.js";
import { DAY, ether, MINUTE, NOW, PRICE_CONTROL } from "../support/samples.js";

const HOLDERS = { you: "alice", "someone else": "bob" };

interface Terms {
  refundable?: boolean;
  deadlineInDays?: number;
  estimated?: boolean;
  price?: number;
  holder?: keyof typeof HOLDERS;
}

interface ChainProps extends Terms, ChainArgs {
  days: number;
  onReset: () => void;
}

function Chain(props: ChainProps): ReactElement {
  const { refundable, deadlineInDays = 0, estimated, price = 0, holder = "you", days, blockTime, outcome } = props;
  // Bought half an hour ago, so that no countdown turns over while the story is being photographed.
  const deadline = refundable ? NOW + deadlineInDays * DAY - 30 * MINUTE : undefined;
  const [item] = useState(() =>
    stocked("Dune", 42, { deadline, estimated, price: ether(price), holder: HOLDERS[holder] }),
  );
  const source = useDemoSource({ items: [item], now: NOW + days * DAY, blockTime, outcome });
  useEffect(() => source.setTime(Math.max(source.now(), NOW + days * DAY)), [source, days]);
  return (
    <Visitor source={source}>
      <div className="beside">
        <Listing item={item} price={item.price} onBuy={() => source.transfer(item, HOLDERS.you)} />
        <OwnerPanel source={source} item={item} />
      </div>
      <Backstage
        actions={{
          "Mine a block": blockTime ? () => source.advance(blockTime) : undefined,
          "Start over": props.onReset,
        }}
      />
    </Visitor>
  );
}

/** A chain's past can't change. So new terms, or a step back in time, begin a new one. */
function Sandbox({ blockTime, outcome, ...terms }: Terms & ChainArgs): ReactElement {
  const [{ days, round }, setTime] = useState({ days: 0, round: 0 });
  const travel = (to: number): void => setTime({ days: to, round: to < days ? round + 1 : round });
  return (
    <div className="stack">
      <label className="slider" {...ENGLISH}>
        <span className="caption">Days passed: {days}</span>
        <input type="range" max={31} step={0.25} value={days} onChange={({ target }) => travel(target.valueAsNumber)} />
        <span>Going back in time, or changing the terms, undoes any purchase or return.</span>
      </label>
      <Chain
        key={JSON.stringify([round, terms])}
        {...{ ...terms, blockTime, outcome, days }}
        onReset={() => setTime({ days: 0, round: round + 1 })}
      />
    </div>
  );
}

export default {
  title: "Designers/Playground",
  render: (args) => <Sandbox {...args} />,
  argTypes: {
    deadlineInDays: { control: { type: "range", min: 0, max: 30 } },
    estimated: { description: "The date is worked out from a block number." },
    price: PRICE_CONTROL,
    holder: { control: "inline-radio", options: Object.keys(HOLDERS) },
    ...CHAIN_CONTROLS,
  },
} satisfies Meta<Terms & ChainArgs>;

export const Playground: StoryObj<Terms & ChainArgs> = {
  args: {
    refundable: true,
    deadlineInDays: 14,
    estimated: false,
    price: 0.08,
    holder: "you",
    blockTime: 1_500,
    outcome: "completed",
  },
  play: async () => void (await find(REQUEST)),
};
