import { useState } from "react";
import { ResaleNote } from "refundkit";
import { formatAmount } from "refundkit/core";
import { parseEther } from "viem";
import { give, list } from "../actions";
import { catalog, inEther } from "../chain";
import type { Token } from "../inventory";
import { useShop } from "../shop-context";

const RESALE_PRICE = parseEther("0.75");

/** Sell and give away. For anyone but the owner, nothing. */
export function OwnerActions({ token }: { token: Token }) {
  const { wallet, isBusy, act } = useShop();
  const [isSelling, setSelling] = useState(false);
  if (!wallet || token.owner !== wallet.account.address) return null;

  const { name } = token.item;
  const friend = catalog.people.find(({ address }) => address !== token.owner)!;
  const action = (label: string, change: () => Promise<void>, done: string) => (
    <button disabled={isBusy} onClick={() => act(change, done).then(() => setSelling(false))}>
      {label}
    </button>
  );

  if (token.askingPrice) return action("Stop selling", () => list(wallet, token, 0n), `${name} is off the market.`);
  if (isSelling) {
    const label = `List for ${formatAmount(inEther(RESALE_PRICE))}`;
    return (
      <div className="selling">
        <ResaleNote item={token.item} audience="seller" />
        {action(label, () => list(wallet, token, RESALE_PRICE), `${name} is on the market.`)}
        <button onClick={() => setSelling(false)}>Keep it</button>
      </div>
    );
  }
  return (
    <>
      <button onClick={() => setSelling(true)}>Sell</button>
      {action(`Give to ${friend.name}`, () => give(wallet, token, friend.address), `${friend.name} now has ${name}.`)}
    </>
  );
}
