"use client";

export { Badge, type BadgeProps, type BadgeState } from "./components/parts/badge.js";
export { Countdown, type CountdownProps, type CountdownState } from "./components/parts/countdown.js";
export type { PartChildren, PartProps } from "./components/parts/element.js";
export * as Item from "./components/parts/item.js";
export type { RefundPrice } from "./components/parts/figures.js";
export * as PurchaseDialog from "./components/parts/purchase-dialog.js";
export { ResaleNote, type ResaleNoteProps, type ResaleNoteState } from "./components/parts/resale-note.js";
export * as ReturnAction from "./components/parts/return-action.js";
export * as ReturnDialog from "./components/parts/return-dialog/index.js";
export * as ReturnStatus from "./components/parts/return-status.js";
export { RefundRoot, type RefundRootProps } from "./components/parts/root.js";
export { Terms, type TermsProps, type TermsState } from "./components/parts/terms.js";
export * as TermsTooltip from "./components/parts/terms-tooltip.js";
export type { PartSubject } from "./hooks/context.js";
