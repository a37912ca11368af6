import type { Meta, StoryObj } from "@storybook/react-vite";
import { ReturnReceipt, type ReturnReceiptProps } from "refundkit";
import { ether, NOW, print } from "../support/samples.js";

type Receipt = NonNullable<ReturnReceiptProps["receipt"]>;

const completed = {
  status: "pending",
  step: "completed",
  isHolder: false,
  window: { status: "none", deadline: null },
} as const;
const transaction = `0x${"5e1f09c4".repeat(8)}`;
const receipt: Receipt = {
  state: { ...completed, paid: ether(0.08) },
  lines: [{ item: print("Dune", 11) }],
  agreed: ether(0.08),
  paid: ether(0.08),
  fee: ether(0.00025),
  endedAt: NOW,
  transaction,
  explorerUrl: `https://explorer.example/tx/${transaction}`,
};

// The amounts are bigints, which a story's args cannot hold.
const showing = (changes: Partial<Receipt>): StoryObj<typeof ReturnReceipt> => ({
  render: (args) => <ReturnReceipt {...args} receipt={{ ...receipt, ...changes }} style={{ maxWidth: "28rem" }} />,
});

export default { title: "Components/ReturnReceipt", component: ReturnReceipt, tags: ["autodocs"] } satisfies Meta;

export const Paid = showing({ note: "Bought the wrong one" });
export const PaidShort = showing({
  paid: ether(0.02),
  state: { ...completed, paid: ether(0.02), agreed: ether(0.08) },
});
export const AmountUnknown = showing({ paid: undefined, agreed: undefined, state: completed });
