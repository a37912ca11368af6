import { memo, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { RefundButton, RefundProvider, useRefunds } from "refundkit";
import { compareByDeadline, isRefundable } from "refundkit/core";
import { createWalletClient, http } from "viem";
import { Card, DATED, sourceFor } from "./card.jsx";
import { chainOf, idsUpTo, timeRender, timeUntil } from "./stopwatch.js";

const PAGE = 24;
const itemsOf = ({ chainId, contract, count }) => idsUpTo(count).map((tokenId) => ({ chainId, contract, tokenId }));
const Row = memo(Card);

function Grid({ items, children }) {
  return (
    <div className="grid">
      {items.map((item) => (
        <Row key={`${item.chainId} ${item.contract} ${item.tokenId}`} item={item}>
          {children}
        </Row>
      ))}
    </div>
  );
}

function shop(collections, ui, wallet) {
  const source = sourceFor([...new Set(collections.map(({ chainId }) => chainId))]);
  return (
    <RefundProvider source={source} wallet={wallet}>
      {ui}
    </RefundProvider>
  );
}

function SoonestFirst({ items }) {
  const results = useRefunds(items);
  const soonest = useMemo(() => {
    const rows = items.map((item, index) => ({ item, ...results[index] }));
    return rows.filter(isRefundable).sort(compareByDeadline);
  }, [items, results]);
  return <Grid items={soonest.slice(0, PAGE).map(({ item }) => item)} />;
}

let scrollTo;

/** What a virtualiser does, without the scrolling: only the rows in view are mounted. */
function Window({ collection: { chainId, contract } }) {
  const [first, setFirst] = useState(0);
  scrollTo = setFirst;
  return <Grid items={idsUpTo(PAGE).map((offset) => ({ chainId, contract, tokenId: first + offset }))} />;
}

let remount;

function Remountable({ items }) {
  const [key, setKey] = useState(0);
  remount = () => setKey(key + 1);
  return <Grid key={key} items={items} />;
}

window.scenes = {
  closed: (collection) =>
    timeRender("[data-refund=badge][data-status=expired]", collection.count, () =>
      shop([collection], <Grid items={itemsOf(collection)} />),
    ),
  remountable: (collection) =>
    timeRender(DATED, collection.count, () => shop([collection], <Remountable items={itemsOf(collection)} />)),
  remount: (count) => timeUntil(DATED, count, remount),
  grid(collections) {
    const items = collections.flatMap(itemsOf);
    return timeRender(DATED, items.length, () => shop(collections, <Grid items={items} />));
  },
  owned(collection) {
    const chain = chainOf(collection.chainId);
    const wallet = createWalletClient({
      account: collection.account,
      chain,
      transport: http(chain.rpcUrls.default.http[0]),
    });
    const ui = <Grid items={itemsOf(collection)}>{<RefundButton size="sm" />}</Grid>;
    return timeRender("[data-kind=request]", Math.min(PAGE, collection.count), () => shop([collection], ui, wallet));
  },
  dialog: () => timeUntil("[data-refund=modal]", 1, () => document.querySelector("[data-kind=request]").click()),
  payout: () => timeUntil("[data-refund=modal] [data-refund-part=total]", 1, () => {}),
  sorted: (collection) =>
    timeRender(DATED, PAGE, () => shop([collection], <SoonestFirst items={itemsOf(collection)} />)),
  window: (collection) => timeRender(DATED, PAGE, () => shop([collection], <Window collection={collection} />)),
  /** Flicks through the list without waiting for any card, and stops at `to`. */
  async scroll({ from, to }) {
    for (let first = from; first < to; first += PAGE) {
      flushSync(() => scrollTo(first));
      await new Promise((resolve) => setTimeout(resolve));
    }
    return timeUntil(DATED, PAGE, () => scrollTo(to + PAGE));
  },
  back: (first) => timeUntil(DATED, PAGE, () => scrollTo(first)),
};
