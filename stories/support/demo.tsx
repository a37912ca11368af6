import { type ReactElement, type ReactNode, useContext, useEffect, useState, createContext } from "react";
import { RefundProvider } from "refundkit";
import { type DemoItem, type DemoOptions, type DemoSource, demoSource } from "refundkit/testing";
import { ENGLISH } from "./note.js";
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

/** A chain in memory that lasts as long as the story, and follows its controls. */
export function useDemoSource(options: DemoOptions): DemoSource {
  const [source] = useState(() => demoSource({ now: NOW, explorer: "https://explorer.example/tx", ...options }));
  const { blockTime = 0, outcome = "completed" } = options;
  useEffect(() => source.configure({ blockTime, outcome }), [source, blockTime, outcome]);
  return source;
}

interface VisitorProps {
  source: DemoSource;
  /** `null`: no wallet is connected. */
  account?: string | null;
  children: ReactNode;
}

const HasDeclined = createContext(false);

/** One person's view of the demo chain. */
export function Visitor({ source, account = "alice", children }: VisitorProps): ReactElement {
  const wallet = useState(() => source.wallet(account))[0];
  const [hasDeclined, setDeclined] = useState(false);
  return (
    <RefundProvider
      source={source}
      wallet={wallet}
      storage={null}
      onConnect={() => wallet.switchAccount("you")}
      onEvent={(event) => event.type === "step" && setDeclined(event.step === "declined")}
    >
      <HasDeclined value={hasDeclined}>{children}</HasDeclined>
    </RefundProvider>
  );
}

/** Buttons for what would happen outside the page: time passing, a block, a sale. */
export function Backstage({ actions }: { actions: Record<string, (() => void) | undefined> }): ReactElement | null {
  const hasDeclined = useContext(HasDeclined);
  const offered = Object.entries(actions).filter(([, action]) => action);
  if (!offered.length && !hasDeclined) return null;
  return (
    <div className="row backstage" role="group" aria-label="Demo chain" {...ENGLISH}>
      <span className="caption">Demo chain</span>
      {offered.map(([label, action]) => (
        <button key={label} className="host-button" onClick={action}>
          {label}
        </button>
      ))}
      {hasDeclined && (
        <p role="status">The buyer declined in their wallet. That is no failure, so the button simply comes back.</p>
      )}
    </div>
  );
}
