import type { Meta, StoryObj } from "@storybook/react-vite";
import { type ReactElement, useState } from "react";
import { ReturnsCenter, type ReturnsCenterProps } from "refundkit";
import type { DemoItem, DemoSource } from "refundkit/testing";
import { inDays, stocked, useDemoSource, Visitor } from "../support/demo.js";
import { ether } from "../support/samples.js";

interface Args extends Pick<ReturnsCenterProps, "unstyled" | "headingLevel"> {
  account: string | null;
  stock: DemoItem[];
  /** Stands in for the demo chain's own search. */
  findItems?: DemoSource["findItems"];
}

const stock = [
  stocked("Dune", 11),
  stocked("Tide", 12, { deadline: inDays(0), price: ether(0.25) }),
  stocked("Moss", 13, { deadline: inDays(30), estimated: true }),
  stocked("Ember", 14, { deadline: inDays(-3) }),
].map((item) => ({ ...item, contract: "gallery" }));
const collections = [{ chainId: stock[0]!.chainId, contract: "gallery" }];

function Page({ account, stock, findItems, ...props }: Args): ReactElement {
  const demo = useDemoSource({ items: stock, explorer: "https://explorer.example" });
  const [source] = useState({ ...demo, findItems: findItems ?? demo.findItems });
  return (
    <Visitor source={source} account={account}>
      <ReturnsCenter collections={collections} style={{ width: "min(100%, 56rem)" }} {...props} />
    </Visitor>
  );
}

export default {
  title: "Components/ReturnsCenter",
  render: (args) => <Page {...args} />,
  args: { account: "ada", stock: stock.map((item) => ({ ...item, holder: "ada" })) },
  argTypes: { stock: { table: { disable: true } }, findItems: { table: { disable: true } } },
} satisfies Meta<Args>;

type Story = StoryObj<Args>;

export const WithItems: Story = {};
export const Empty: Story = { args: { stock: [] } };
export const NotConnected: Story = { args: { account: null } };
export const Loading: Story = { args: { findItems: () => new Promise(() => {}) } };
export const Partial: Story = { args: { findItems: async () => ({ items: stock.slice(0, 1), complete: false }) } };
export const Failed: Story = { args: { findItems: () => Promise.reject(new Error("The node is down.")) } };
