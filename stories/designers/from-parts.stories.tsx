import type { Meta, StoryObj } from "@storybook/react-vite";
import { expect, screen, userEvent } from "storybook/test";
import { stocked, useDemoSource, Visitor } from "../support/demo.js";
import { CONFIRM, find, press, REQUEST } from "../support/play.js";
import { ReturnSlip } from "./return-slip.js";
import source from "./return-slip.tsx?raw";

function Shop({ paysPercent }: { paysPercent: number }) {
  const item = stocked("Dune", 42, { paysPercent });
  return (
    <Visitor source={useDemoSource({ items: [item] })}>
      <ReturnSlip item={item} />
    </Visitor>
  );
}

export default {
  title: "Designers/From parts",
  render: (args) => <Shop key={args.paysPercent} {...args} />,
  args: { paysPercent: 100 },
  argTypes: { paysPercent: { control: { type: "range", min: 0, max: 100 } } },
  parameters: { docs: { source: { code: source } } },
} satisfies Meta<typeof Shop>;

type Story = StoryObj<typeof Shop>;

/** A slip that unfolds in the page and asks for a reason. It is built from `refundkit/parts` alone. */
export const Slip: Story = {
  async play() {
    await press(REQUEST);
    await userEvent.selectOptions(await screen.findByRole("combobox"), "Changed my mind");
    await expect(await find(CONFIRM)).toBeVisible();
  },
};

/** The warning and its tick come with the parts, and the return goes through to the money. */
export const PaysLess: Story = {
  args: { paysPercent: 20 },
  async play(context) {
    await press(REQUEST);
    await press("[data-refund-part=checkbox]");
    await userEvent.selectOptions(await context.canvas.findByRole("combobox"), "Not as described");
    await press(CONFIRM);
    await expect(await find("[data-refund=strip][data-step=completed]")).toBeVisible();
  },
};
