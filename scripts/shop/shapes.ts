import { parseEther } from "viem";
import type { Collection } from "../../examples/marketplace/src/catalog";
import { DAY, type TestChain, type TestContract } from "../../tests/support/evm";
import { backSale, sellShape, sellUnlockKey, sellWithDesk } from "../../tests/support/shapes";

type Shape = Omit<Collection, "address" | "price"> & { sale: TestContract };

export const SHAPE_PRICE = parseEther("0.1");

/** One of each kind of refund beyond the standards. Alice holds the first token of each, or has paid in. */
export async function stockShapes(evm: TestChain): Promise<{ shapes: Shape[]; afterOpening(): Promise<unknown> }> {
  const price = SHAPE_PRICE;
  const sell = async (name: string, ...more: unknown[]) => (await sellShape(evm, name, { price, more })).sale;
  const kept = await sell("KeptTicket");
  await kept.write("cancelEvent");
  const failed = (await backSale(evm, "Crowdsale", { price, duration: DAY })).sale;
  const { token, desk } = await sellWithDesk(evm, "erc721", { price });

  const shapes: Shape[] = [
    {
      name: "Oasis",
      hue: 150,
      note: "A membership of Unlock Protocol. Its refund falls each second, less a tenth.",
      sale: (await sellUnlockKey(evm, { price })).sale,
    },
    { name: "Caravan", hue: 20, note: "A ticket that can always be returned.", sale: await sell("Ticket") },
    {
      name: "Eclipse",
      hue: 262,
      note: "A ticket that is refunded only if the event is cancelled, which it is not.",
      sale: await sell("EventTicket"),
    },
    {
      name: "Monsoon",
      hue: 220,
      note: "A ticket for a cancelled event. It is refunded, and stays in the wallet.",
      dialect: { name: "kept-ticket", token: "erc721", refund: "claimRefund()", item: "kept" },
      sale: kept,
    },
    { name: "Harbor", hue: 188, note: "A crowdfund that missed its goal.", isSale: true, sale: failed },
    {
      name: "Summit",
      hue: 300,
      note: "A presale that may yet reach its goal.",
      isSale: true,
      sale: (await backSale(evm, "Presale", { price, duration: 30 * DAY })).sale,
    },
    {
      name: "Atoll",
      hue: 165,
      note: "A second contract refunds it, once that is approved.",
      refundContract: desk.address,
      sale: token,
    },
    {
      name: "Delta",
      hue: 75,
      note: "A return gives a credit, which is then withdrawn.",
      sale: await sell("CreditNft", 14 * DAY),
    },
    {
      name: "Tundra",
      hue: 125,
      note: "Its refund is asked for, and claimed a week later.",
      sale: await sell("RequestNft", 7 * DAY, true),
    },
  ];
  return { shapes, afterOpening: () => failed.write("finalize") };
}
