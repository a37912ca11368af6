import { type MouseEvent, type ReactNode, useState } from "react";
import { type RefundItem, ResaleNote } from "refundkit";
import { formatAmount } from "refundkit/core";
import { parseEther } from "viem";
import { give, list } from "../actions";
import { catalog, collectionAt, inEther, pathOf } from "../chain";
import { useShop } from "../shop-context";

const RESALE_PRICE = parseEther("0.75");

/** The second click of two may land on a button that the first has put there. */
const once = (press: () => void) => (event: MouseEvent) => void (event.detail <= 1 && press());

/** Sell and give away, for a token that the account holds. Each is confirmed first. */
export function OwnerActions({ item }: { item: RefundItem }) {
  const { wallet, listings, isBusy, act } = useShop();
  const [asked, setAsked] = useState<"sell" | "give" | "nothing">();
  if (!wallet || item.tokenId === undefined) return null;

  const { name } = item;
  const token = { collection: collectionAt(item.contract), id: BigInt(item.tokenId) };
  const friend = catalog.people.find(({ address }) => address !== wallet.account.address)!;
  // The listing can change before the action ends, and by then another question may be open.
  const closeQuestion = () => setAsked((now) => (now === asked ? undefined : now));
  const action = (label: string, change: () => Promise<void>, done: string) => (
    <button disabled={isBusy} onClick={once(() => act(change, done).then(closeQuestion))}>
      {label}
    </button>
  );
  // The button that had focus has just gone, so the safe choice takes it.
  const question = (text: ReactNode, yes: ReactNode) => (
    <div className="confirming">
      {text}
      {yes}
      <button ref={focus} onClick={once(() => setAsked("nothing"))}>
        Keep it
      </button>
    </div>
  );

  if (listings?.some(({ path }) => path === pathOf(token.collection, token.id))) {
    return action("Stop selling", () => list(wallet, token, 0n), `${name} is off the market.`);
  }
  if (asked === "sell") {
    const label = `List for ${formatAmount(inEther(RESALE_PRICE))}`;
    return question(
      <ResaleNote item={item} audience="seller" />,
      action(label, () => list(wallet, token, RESALE_PRICE), `${name} is on the market.`),
    );
  }
  if (asked === "give") {
    return question(
      <p>{`Give ${name} to ${friend.name}? You can’t take it back, or return it afterwards.`}</p>,
      action("Yes, give it away", () => give(wallet, token, friend.address), `${friend.name} now has ${name}.`),
    );
  }
  return (
    <>
      <button ref={asked && focus} onClick={once(() => setAsked("sell"))}>
        Sell
      </button>
      <button onClick={once(() => setAsked("give"))}>{`Give to ${friend.name}`}</button>
    </>
  );
}

function focus(button: HTMLButtonElement | null): void {
  button?.focus();
}
