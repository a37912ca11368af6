import { CountdownTimer, DeadlineTooltip, RefundBadge, RefundRoot } from "refundkit";
import { evmSource } from "refundkit/evm";
import "refundkit/styles.css";
import { createPublicClient, http } from "viem";
import { chainOf } from "./stopwatch.js";

export const DATED = "[data-refund=badge][data-status=open]";

export function sourceFor(chainIds) {
  const clientOf = (chain) => createPublicClient({ chain, transport: http(chain.rpcUrls.default.http[0]) });
  return evmSource({ clients: chainIds.map((id) => clientOf(chainOf(id))) });
}

/** A card as the README writes it. */
export function Card({ item, children }) {
  return (
    <div className="card">
      <b>{`Dune #${item.tokenId}`}</b>
      <RefundRoot item={item}>
        <DeadlineTooltip>
          <RefundBadge />
        </DeadlineTooltip>
        <CountdownTimer />
        {children}
      </RefundRoot>
    </div>
  );
}
