import { type ReactElement, type ReactNode, useState } from "react";
import { RefundProvider } from "refundkit";
import { type DemoItem, type DemoOptions, type DemoSource, demoSource } from "refundkit/testing";
import type { PrintName } from "./art.js";
import { DAY, ether, HOUR, NOW, print } from "./samples.js";

/** Half past the hour, so that no countdown turns over while a story is being photographed. */
export function inDays(days: number): number {
  return NOW + days * DAY + 6.5 * HOUR;
}

/** A print on the demo chain. By default Alice paid 0.08 ETH for it, and has twelve days left. */
export function stocked(name: PrintName, tokenId: number, changes: Partial<DemoItem> = {}): DemoItem {
  return { ...print(name, tokenId), holder: "alice", price: ether(0.08), deadline: inDays(12), ...changes };
}

/** A chain in memory that lasts as long as the story. */
export function useDemoSource(options: DemoOptions): DemoSource {
  return useState(() => demoSource({ now: NOW, ...options }))[0];
}

interface VisitorProps {
  source: DemoSource;
  /** `null`: no wallet is connected. */
  account?: string | null;
  children: ReactNode;
}

/** One person's view of the demo chain. */
export function Visitor({ source, account = "alice", children }: VisitorProps): ReactElement {
  const [wallet] = useState(() => (account ? source.wallet(account) : null));
  return (
    <RefundProvider source={source} wallet={wallet} storage={null}>
      {children}
    </RefundProvider>
  );
}

/** Buttons for what would happen outside the page: time passing, a block, a sale. */
export function Backstage({ actions }: { actions: Record<string, () => void> }): ReactElement {
  return (
    <div className="row backstage" role="group" aria-label="Demo chain">
      <span className="caption">Demo chain</span>
      {Object.entries(actions).map(([label, action]) => (
        <button key={label} className="host-button" onClick={action}>
          {label}
        </button>
      ))}
    </div>
  );
}
