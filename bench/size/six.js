export * from "./listing.js";
export { ConfirmModal, RefundButton, RefundStatusStrip } from "refundkit";
