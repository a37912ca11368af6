import { useState } from "react";
import {
  ConfirmModal,
  CountdownTimer,
  DeadlineTooltip,
  ListingCard,
  PurchaseModal,
  RefundBadge,
  RefundButton,
  RefundPanel,
  RefundProvider,
  RefundRoot,
  RefundStatusStrip,
} from "refundkit";
import ar from "refundkit/locales/ar";
import { sampleStates } from "refundkit/testing";
import { askInWalletModal } from "./wallet-modal.js";

export function Counter() {
  const [clicks, setClicks] = useState(0);
  return <button onClick={() => setClicks(clicks + 1)}>Clicks: {clicks}</button>;
}

export function Owned({ item }) {
  return (
    <div style={{ maxWidth: 432 }}>
      <RefundPanel item={item} actions={<button>Sell</button>} />
      <Counter />
    </div>
  );
}

export function Parts({ item, className }) {
  return (
    <RefundRoot item={item}>
      <p style={{ marginTop: 160 }}>
        <DeadlineTooltip>
          <RefundBadge className={className} />
        </DeadlineTooltip>
      </p>
      <p>
        <CountdownTimer /> <span id="after-countdown">to decide</span>
      </p>
      <RefundButton className={className} />
      <RefundStatusStrip />
      <Counter />
    </RefundRoot>
  );
}

/** The test closes it from outside, with `window.setPhase("closed")` or `"unmounted"`. */
export function ControlledDialog({ item }) {
  const [phase, setPhase] = useState("open");
  Object.assign(window, { setPhase });
  return (
    <>
      {phase !== "unmounted" && (
        <ConfirmModal item={item} open={phase === "open"} onOpenChange={() => setPhase("closed")} />
      )}
      <Counter />
    </>
  );
}

function Buy({ sale }) {
  const [isBought, setBought] = useState(false);
  return (
    <PurchaseModal sale={sale} price="0.08 ETH" onConfirm={() => askInWalletModal().then(() => setBought(true))}>
      <button>{isBought ? "Bought" : "Buy"}</button>
    </PurchaseModal>
  );
}

export function Grid({ item, items }) {
  const columns = "repeat(auto-fill, minmax(min(240px, 100%), 1fr))";
  return (
    <div style={{ display: "grid", gridTemplateColumns: columns, alignItems: "start", gap: 16 }}>
      {[item, items.lastDay, items.expired, items.finalSale, { ...item, tokenId: 999 }].map((listed) => (
        <ListingCard key={listed.tokenId} item={listed} price={listed.price} action={<Buy />} />
      ))}
      <ListingCard item={items.listed} sale="resale" price="0.1 ETH" action={<Buy sale="resale" />} />
    </div>
  );
}

export function Panels({ item, items }) {
  return [item, items.lastDay, items.expired, items.finalSale, items.listed].map((owned) => (
    <Owned key={owned.tokenId} item={owned} />
  ));
}

/** The three ways in which a host makes a whole card a link. */
export function LinkCard({ item, way }) {
  const card = { item, price: item.price, action: <RefundButton />, style: { width: 280 } };
  if (way === "href") return <ListingCard {...card} href="#item" />;
  if (way === "anchor") {
    return (
      <a href="#item">
        <ListingCard {...card} />
      </a>
    );
  }
  return <ListingCard {...card} onClick={() => (location.hash = "item")} />;
}

export function TwoLooks({ items }) {
  const looks = [
    { id: "plum", item: items.refundable, theme: "dark", surface: "rgb(60, 20, 70)", font: "serif", copy: ar },
    { id: "sand", item: items.lastDay, theme: "light", surface: "rgb(250, 240, 220)", font: "monospace" },
    { id: "host-rtl", item: items.divisible, theme: "light", surface: "rgb(230, 240, 250)", font: "serif", dir: "rtl" },
  ];
  return looks.map(({ id, item, theme, surface, font, copy, dir }) => (
    <div key={id} id={id} dir={dir} style={{ "--refund-surface": surface, fontFamily: font }}>
      <RefundProvider theme={theme} copy={copy}>
        <DeadlineTooltip item={item} /> <RefundButton item={item} />
      </RefundProvider>
    </div>
  ));
}

export function HostContent({ item }) {
  const controls = (
    <>
      <button className="host">A button</button>
      <a className="host" href="#link">
        A link
      </a>
    </>
  );
  return (
    <>
      <div id="outside">
        <h1>A heading</h1>
        <h2>A smaller heading</h2>
        <p role="status" data-status="open" data-tone="final" data-state="open">
          A paragraph with attributes like ours
        </p>
        <ol>
          <li>A list</li>
        </ol>
        <input aria-label="A field" />
        {controls}
      </div>
      <RefundPanel item={item} actions={controls} />
      <RefundStatusStrip {...sampleStates.pending} unstyled />
    </>
  );
}

/** A compact panel in every state. */
export function Rows() {
  return Object.entries(sampleStates).map(([name, sample]) => (
    <RefundPanel key={name} {...sample} compact actions={<button>Sell</button>} />
  ));
}
