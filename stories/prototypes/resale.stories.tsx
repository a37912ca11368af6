import type { Meta, StoryObj } from "@storybook/react-vite";
import { type ReactElement, useState } from "react";
import { RefundPanel, type RefundResale, ResaleNote } from "refundkit";
import { expect } from "storybook/test";
import { stocked, useDemoSource, Visitor } from "../support/demo.js";
import { Listing } from "../support/listing.js";
import { Note } from "../support/note.js";
import { CONFIRM, expectNone, find, press, REQUEST, requestAndConfirm } from "../support/play.js";
import { ether } from "../support/samples.js";

interface ResaleProps {
  resale: RefundResale;
}

/** Alice has relisted her print above its first price. Bob's purchase is a transfer during the window. */
function Resale({ resale }: ResaleProps): ReactElement {
  const item = stocked("Dune", 42, { resale });
  const source = useDemoSource({ items: [item] });
  const [isSold, setSold] = useState(false);
  const buy = (): void => {
    source.transfer(item, "bob");
    setSold(true);
  };
  return (
    <div className="columns">
      <Visitor source={source} account="alice">
        <section className="stack" aria-label="Seller">
          <Note>The seller sees</Note>
          <RefundPanel item={item} />
          {!isSold && <ResaleNote item={item} audience="seller" />}
        </section>
      </Visitor>
      <Visitor source={source} account="bob">
        <section className="stack" aria-label="Buyer">
          <Note>The buyer sees</Note>
          {isSold ? (
            <RefundPanel item={item} />
          ) : (
            <Listing className="stage-card" item={item} sale="resale" price={ether(0.11)} onBuy={buy} />
          )}
        </section>
      </Visitor>
    </div>
  );
}

export default {
  title: "Prototypes/4 Resale",
  render: ({ resale = "transfers" }) => <Resale key={resale} resale={resale} />,
  args: { resale: "transfers" },
  argTypes: { resale: { control: "inline-radio", options: ["transfers", "ends", "unknown"] } },
} satisfies Meta<ResaleProps>;

type Story = StoryObj<ResaleProps>;

const SELLER = "[aria-label=Seller]";
const BUYER = "[aria-label=Buyer]";

async function expectListed(): Promise<void> {
  await find(`${SELLER} ${REQUEST}`);
  await expectNone("[data-resale=checking]");
  await expectNone(`${BUYER} [data-refund=button]`);
}

async function buyDuringTheWindow(): Promise<void> {
  await expectListed();
  await press(`${BUYER} [name=buy]`);
  await press(CONFIRM);
  await expectNone(`${SELLER} ${REQUEST}`);
}

export const Listed: Story = {
  async play() {
    await expectListed();
    await find(`${BUYER} [data-resale=transfers]`);
  },
};

export const RightPassesToTheBuyer: Story = {
  async play() {
    await buyDuringTheWindow();
    await find(`${BUYER} ${REQUEST}`);
  },
};

/** What has gone back to the seller can't be bought. */
export const ReturnedWhileListed: Story = {
  async play() {
    await expectListed();
    await requestAndConfirm(await find(SELLER));
    await find(`${SELLER} [data-refund=strip][data-step=completed]`);
    await expectNone(`${BUYER} [name=buy]`);
  },
};

export const WarnedThatTheRightEnds: Story = {
  args: { resale: "ends" },
  async play() {
    await expectListed();
    await press(`${BUYER} [name=buy]`);
    await expect(await find("[data-refund=purchase] [data-resale=ends]")).toBeVisible();
  },
};

export const RightEndsWithTheSale: Story = {
  args: { resale: "ends" },
  async play() {
    await buyDuringTheWindow();
    await expect(await find(`${BUYER} [data-kind=blocked]`)).toHaveAttribute("aria-disabled", "true");
  },
};
