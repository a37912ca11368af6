import type { Meta, StoryObj } from "@storybook/react-vite";
import type { ReactElement } from "react";
import { useGlobals } from "storybook/preview-api";
import { expect } from "storybook/test";
import { Studio } from "../studio/studio.js";
import { stocked, useDemoSource, Visitor } from "../support/demo.js";
import { figure, find, press } from "../support/play.js";
import { Receipt } from "./receipt.js";

export default { title: "Designers/Your own look" } satisfies Meta;

/** What is chosen here holds for every other story too, until the page is opened without it. */
export const DesignStudio: StoryObj = {
  name: "Studio",
  parameters: { options: { showPanel: false } },
  render: function StudioStory(_, { id }) {
    const [globals, setGlobals] = useGlobals();
    return <Studio storyId={id} globals={globals} setGlobals={setGlobals} />;
  },
};

const item = stocked("Iris", 11);

function Shop({ children }: { children: ReactElement }): ReactElement {
  return <Visitor source={useDemoSource({ items: [item] })}>{children}</Visitor>;
}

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
