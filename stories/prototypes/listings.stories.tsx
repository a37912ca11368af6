import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement } from "react";
import type { DemoItem } from "refundkit/testing";
import { expect, userEvent } from "storybook/test";
import { inDays, stocked, useDemoSource, Visitor } from "../support/demo.js";
import { Listing } from "../support/listing.js";
import { CONFIRM, CONNECT, expectNone, figure, find, press, pressBuy } from "../support/play.js";
import { ether } from "../support/samples.js";

const STOCK: DemoItem[] = [
  stocked("Dune", 42),
  stocked("Slate", 88, { deadline: undefined, price: ether(0.05) }),
  stocked("Tide", 7, { deadline: inDays(0), price: ether(0.12) }),
  stocked("Ember", 3, { deadline: inDays(-3), price: ether(0.3) }),
  stocked("Moss", 19, { deadline: inDays(7), estimated: true, price: ether(0.065) }),
  stocked("Iris", 11, { blocked: "seller-cannot-pay", price: ether(0.2) }),
];

interface GalleryProps {
  greyscale?: boolean;
}

function Gallery({ greyscale }: GalleryProps): ReactElement {
  const source = useDemoSource({ items: STOCK });
  return (
    <Visitor source={source} account={null}>
      <div className="cards" style={{ filter: greyscale ? "grayscale(1)" : undefined }}>
        {STOCK.map((item) => (
          <Listing key={item.name} item={item} price={item.price} onBuy={() => source.transfer(item, "you")} />
        ))}
      </div>
    </Visitor>
  );
}

export default {
  title: "Prototypes/1 Listings",
  component: Gallery,
  args: { greyscale: false },
} satisfies Meta<GalleryProps>;

type Story = StoryObj<GalleryProps>;

/** No wallet is connected, and every card already shows its terms. */
export const Grid: Story = {
  async play({ canvasElement }) {
    await find("[data-refund=card][data-status=open]");
    await expectNone("[data-status=loading]");
    const tones = [...canvasElement.querySelectorAll<HTMLElement>("[data-refund=badge]")].map(
      ({ dataset }) => dataset.tone,
    );
    await expect(tones).toEqual(["refundable", "final", "urgent", "final", "refundable", "refundable"]);
  },
};

export const InGreyscale: Story = { ...Grid, args: { greyscale: true } };

export const ReadingTheTerms: Story = {
  async play() {
    await userEvent.click(await find("[data-refund=badge][data-status=open]"));
    await expect(await find("[data-refund=tooltip] a")).toHaveAttribute("href", STOCK[0]!.policyUrl);
  },
};

/** The terms come before the wallet does. */
export const TermsBeforeTheSignature: Story = {
  async play() {
    await pressBuy("Dune #42");
    await find(CONFIRM);
    await expect(await find("[data-refund=purchase] [data-refund=terms]")).toHaveTextContent(figure("0.08"));
  },
};

/** The buyer connects a wallet and pays, and the card is then theirs. */
export const Buying: Story = {
  async play() {
    await pressBuy("Dune #42");
    await press(CONNECT);
    await expectNone(CONNECT);
    await press(CONFIRM);
    await expectNone("[data-refund=purchase], [data-refund=card]:first-child [name=buy]");
  },
};

/** The date is in the future, but a dry run as the holder shows that the seller would not pay. */
export const SellerWouldNotPay: Story = {
  async play() {
    await pressBuy("Iris #11");
    await expect(await find("[data-refund=purchase] [data-refund-part=warning]")).toBeVisible();
  },
};
