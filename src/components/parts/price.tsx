import { isValidElement, type ReactElement, type ReactNode } from "react";
import { formatPrice } from "../../copy/amount.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import type { RefundAmount } from "../../state/types.js";

/** An amount, which is written in the provider's locale and never rounded down, or anything that React can show. */
export type RefundPrice = RefundAmount | ReactNode;

export function PriceText({ price }: { price: RefundPrice }): ReactElement {
  const wording = useRefundCopy();
  const isAmount = typeof price === "object" && price && !isValidElement(price) && "decimals" in price;
  return <bdi>{isAmount ? formatPrice(price, wording) : (price as ReactNode)}</bdi>;
}
