"use client";

import type { ComponentProps, ReactNode } from "react";
import type { RefundItem } from "refundkit";
import { Badge, Countdown, Item, ReturnAction, ReturnDialog, ReturnStatus, TermsTooltip } from "refundkit/parts";
import { Button } from "@/components/ui/button";
import { cn } from "@/lib/utils";

interface RefundPanelProps extends Omit<ComponentProps<"article">, "children"> {
  item: RefundItem;
  /** Your own fields in the dialog, such as the buyer's reason. */
  fields?: ReactNode;
  /** Kept with the return and its events. */
  note?: string;
}

/** One owned item, from its terms to the refund. It needs a RefundProvider above it, and no stylesheet of refundkit's. */
export function RefundPanel({ item, fields, note, className, ...props }: RefundPanelProps) {
  return (
    <ReturnDialog.Root item={item} note={note}>
      <Item.Root {...props} className={cn("grid gap-4 rounded-xl border bg-card p-4 text-card-foreground", className)}>
        <div className="flex items-center gap-4">
          <Item.Image className="size-16 shrink-0 overflow-hidden rounded-lg bg-muted *:size-full *:object-cover" />
          <div className="grid min-w-0 justify-items-start gap-1">
            <Item.Name className="line-clamp-2 font-semibold" />
            <RefundBadge />
            <Countdown className="text-sm text-muted-foreground tabular-nums data-[urgent]:text-destructive" />
          </div>
        </div>
        <RefundStatus />
        <ReturnAction.Root>
          {({ kind, isButton }) => (
            <>
              <ReturnAction.Payout className="text-sm *:flex *:justify-between [&_dd]:font-semibold" />
              {kind !== "claim" && (
                <ReturnAction.Button
                  asChild={isButton}
                  className={isButton ? "aria-disabled:opacity-50" : "text-sm text-muted-foreground"}
                >
                  {isButton ? <Button /> : undefined}
                </ReturnAction.Button>
              )}
              <ReturnAction.Reason className="text-sm text-muted-foreground" />
            </>
          )}
        </ReturnAction.Root>
      </Item.Root>
      <RefundDialog>{fields}</RefundDialog>
    </ReturnDialog.Root>
  );
}

function RefundBadge() {
  return (
    <TermsTooltip.Root>
      <TermsTooltip.Trigger asChild>
        <Badge className="rounded-md border px-2 py-0.5 text-xs font-medium data-[tone=refundable]:bg-primary data-[tone=refundable]:text-primary-foreground data-[tone=unknown]:border-dashed data-[tone=urgent]:border-destructive data-[tone=urgent]:text-destructive" />
      </TermsTooltip.Trigger>
      <TermsTooltip.Content className="z-50 max-w-72 rounded-md border bg-popover p-3 text-sm text-popover-foreground shadow-md *:grid *:gap-1 [&_a]:underline" />
    </TermsTooltip.Root>
  );
}

const STATUS_ACTIONS = [
  ReturnStatus.Claim,
  ReturnStatus.Continue,
  ReturnStatus.RevokeApproval,
  ReturnStatus.StartAgain,
  ReturnStatus.Dismiss,
];

function RefundStatus() {
  return (
    <ReturnStatus.Root className="grid gap-3 rounded-lg bg-muted p-3 text-sm data-[outcome=rejected]:text-destructive">
      <ReturnStatus.Steps className="flex gap-2 text-xs *:flex-1 *:border-t-4 *:pt-1 [&>[data-progress=done]]:border-primary" />
      <ReturnStatus.Message className="grid gap-1" />
      <div className="flex flex-wrap items-center gap-2 empty:hidden">
        {STATUS_ACTIONS.map((Action, index) => (
          <Action key={index} asChild>
            <Button size="sm" variant="outline" />
          </Action>
        ))}
        <ReturnStatus.Link className="underline underline-offset-4" />
      </div>
    </ReturnStatus.Root>
  );
}

function RefundDialog({ children }: { children: ReactNode }) {
  return (
    <ReturnDialog.Portal>
      <ReturnDialog.Overlay className="fixed inset-0 z-50 bg-black/50" />
      <ReturnDialog.Content className="fixed inset-0 z-50 m-auto grid h-fit max-h-[calc(100dvh-1rem)] w-[calc(100%-1rem)] max-w-md gap-4 overflow-y-auto rounded-lg border bg-background p-6 text-sm text-foreground shadow-lg outline-none">
        <ReturnDialog.Title className="text-lg font-semibold" />
        <ReturnDialog.Lines className="grid gap-2">
          <Item.Name className="font-medium" />
          <ReturnDialog.Quantity>
            {({ label, inputProps, maxLabel, setMax, hint, hintId, message }) => (
              <div className="grid grid-cols-[1fr_auto] gap-2">
                <label htmlFor={inputProps.id} className="col-span-2">
                  {label}
                </label>
                <input {...inputProps} className="min-w-0 rounded-md border border-input px-3 text-base" />
                <Button type="button" variant="outline" onClick={setMax}>
                  {maxLabel}
                </Button>
                <p id={hintId} aria-live="polite" className={cn("col-span-2", message && "text-destructive")}>
                  {hint}
                </p>
              </div>
            )}
          </ReturnDialog.Quantity>
        </ReturnDialog.Lines>
        <ReturnDialog.Totals className="min-h-16 rounded-lg bg-muted p-3 [&_[data-refund-part=total]]:text-base [&_[data-refund-part=total]]:font-semibold [&_dl>div]:flex [&_dl>div]:justify-between [&_dl>div]:gap-3" />
        <ReturnDialog.NextSteps className="grid gap-1 text-muted-foreground [&_ol]:list-decimal [&_ol]:ps-5" />
        <ReturnDialog.Irreversible className="font-medium" />
        {children}
        <ReturnDialog.Warnings className="grid gap-1 rounded-lg border border-destructive p-3 text-destructive" />
        <ReturnDialog.Acknowledge className="flex items-center gap-2 [&_input]:size-4 [&_input]:accent-primary" />
        <div className="flex flex-wrap justify-end gap-2">
          <ReturnDialog.Cancel asChild>
            <Button variant="outline" />
          </ReturnDialog.Cancel>
          <ReturnDialog.Confirm asChild>
            <Button />
          </ReturnDialog.Confirm>
        </div>
      </ReturnDialog.Content>
    </ReturnDialog.Portal>
  );
}
