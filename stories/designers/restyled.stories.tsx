import "./restyled.css";
import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement } from "react";
import { RefundPanel } from "refundkit";
import { expect } from "storybook/test";
import { stocked, useDemoSource, Visitor } from "../support/demo.js";
import { Listing } from "../support/listing.js";
import { CONFIRM, figure, find, press, REQUEST } from "../support/play.js";
import { Receipt } from "./receipt.js";

export default { title: "Designers/Your own look" } satisfies Meta;

const item = stocked("Iris", 11);

function Shop({ children }: { children: ReactElement }): ReactElement {
  return <Visitor source={useDemoSource({ items: [item] })}>{children}</Visitor>;
}

export const TokensAlone: StoryObj = {
  render: () => (
    <Shop>
      <div className="beside gallery-tokens">
        <Listing item={item} price={item.price} />
        <RefundPanel item={item} />
      </div>
    </Shop>
  ),
  async play() {
    await expect(await find(REQUEST)).toHaveStyle({ fontFamily: "Georgia, serif" });
  },
};

/** The dialog is a portal, and still has the tokens of the place that opened it. */
export const TokensInADialog: StoryObj = {
  ...TokensAlone,
  async play() {
    await press(REQUEST);
    await expect(await find(CONFIRM)).toHaveStyle({ fontFamily: "Georgia, serif" });
  },
};

/** The same return with none of our markup or CSS: a till receipt, and no dialog. */
export const HooksAlone: StoryObj = {
  render: () => (
    <Shop>
      <Receipt item={item} />
    </Shop>
  ),
  async play() {
    await press("[name=request]");
    await find("[name=confirm]:enabled");
    await expect(await find(".receipt-total")).toHaveTextContent(figure("0.08"));
  },
};

export const HooksAloneReturned: StoryObj = {
  ...HooksAlone,
  async play(context) {
    await HooksAlone.play?.(context);
    await press("[name=confirm]");
    await find(".receipt-stamp[data-tone=returned]");
    await expect(await find(".receipt [role=status]")).toHaveTextContent(figure("0.08"));
  },
};
