export { CountdownTimer, DeadlineTooltip, RefundBadge, RefundProvider, RefundRoot } from "refundkit";
export { evmSource } from "refundkit/evm";
export { createClient, http } from "viem";
