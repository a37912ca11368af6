import type { Meta, StoryObj } from "@storybook/react-vite";
import { type ReactElement, useEffect, useMemo, useState } from "react";
import { RefundPanel } from "refundkit";
import type { DemoOutcome } from "refundkit/testing";
import { Backstage, inDays, stocked, useDemoSource, Visitor } from "../support/demo.js";
import { Listing } from "../support/listing.js";
import { hostActions } from "../support/owned-item.js";
import { find, REQUEST } from "../support/play.js";
import { DAY, ether, NOW } from "../support/samples.js";

const BLOCK_TIMES = { instant: 0, "fast (1 s)": 1_000, "slow (12 s)": 12_000 };
const HOLDERS = { you: "alice", "someone else": "bob" };
const OUTCOMES: DemoOutcome[] = [
  "completed",
  "declined",
  "stuck",
  "seller-cannot-pay",
  "not-paid",
  "dropped",
  "no-gas",
];

interface PlaygroundProps {
  refundable: boolean;
  deadlineInDays: number;
  estimated: boolean;
  price: number;
  holder: keyof typeof HOLDERS;
  chainSpeed: keyof typeof BLOCK_TIMES;
  outcome: DemoOutcome;
}

interface ChainProps extends PlaygroundProps {
  onReset: () => void;
}

function Chain(props: ChainProps): ReactElement {
  const { refundable, deadlineInDays, estimated, price, holder, chainSpeed, outcome, onReset } = props;
  const item = useMemo(() => {
    const deadline = refundable ? inDays(deadlineInDays) : undefined;
    return stocked("Dune", 42, { deadline, estimated, price: ether(Math.max(price || 0, 0)), holder: HOLDERS[holder] });
  }, [refundable, deadlineInDays, estimated, price, holder]);
  const source = useDemoSource({ items: [item] });
  useEffect(() => source.set(item), [source, item]);
  useEffect(() => source.configure({ blockTime: BLOCK_TIMES[chainSpeed], outcome }), [source, chainSpeed, outcome]);

  const [days, setDays] = useState(0);
  const travel = (to: number): void => {
    setDays(to);
    source.setTime(NOW + to * DAY);
  };
  return (
    <Visitor source={source}>
      <div className="stack">
        <label className="slider">
          <span className="caption">Days passed: {days}</span>
          <input type="range" max={31} step={0.25} value={days} onChange={(event) => travel(+event.target.value)} />
        </label>
        <div className="beside">
          <Listing item={item} price={item.price} onBuy={() => source.set({ ...item, holder: HOLDERS.you })} />
          <RefundPanel item={item} actions={hostActions} />
        </div>
        <Backstage actions={{ "Start over": onReset }} />
      </div>
    </Visitor>
  );
}

export default {
  title: "Designers/Playground",
  render: function Restartable(args) {
    const [round, setRound] = useState(0);
    return <Chain key={round} {...args} onReset={() => setRound(round + 1)} />;
  },
  argTypes: {
    deadlineInDays: { control: { type: "range", min: 0, max: 30 } },
    estimated: { description: "The date is worked out from a block number." },
    price: { control: { type: "number", min: 0, step: 0.01 }, description: "In ETH." },
    holder: { control: "inline-radio", options: Object.keys(HOLDERS) },
    chainSpeed: { control: "inline-radio", options: Object.keys(BLOCK_TIMES) },
    outcome: { control: "select", options: OUTCOMES, description: "How the next return goes." },
  },
} satisfies Meta<PlaygroundProps>;

export const Playground: StoryObj<PlaygroundProps> = {
  args: {
    refundable: true,
    deadlineInDays: 14,
    estimated: false,
    price: 0.08,
    holder: "you",
    chainSpeed: "fast (1 s)",
    outcome: "completed",
  },
  play: async () => void (await find(REQUEST)),
};
