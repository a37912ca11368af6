export { RefundBadge } from "refundkit";
