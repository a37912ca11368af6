import { isValidElement, type ReactElement, type ReactNode, useSyncExternalStore } from "react";
import { formatPrice } from "../copy/amount.js";
import { useSettings } from "../hooks/context.js";
import type { RefundAmount } from "../state/types.js";

export type Price = RefundAmount | ReactNode;

const subscribeToNothing = () => (): void => {};

export function PriceText({ price }: { price: Price }): ReactElement {
  const settings = useSettings();
  // Hydration must repeat the server's locale, even while the item's state is unknown.
  const wording = useSyncExternalStore(
    subscribeToNothing,
    () => settings.wording,
    () => settings.serverWording,
  );
  const isAmount = typeof price === "object" && price && !isValidElement(price) && "decimals" in price;
  return <bdi>{isAmount ? formatPrice(price, wording) : (price as ReactNode)}</bdi>;
}
