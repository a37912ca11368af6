import "./return-slip.css";
import { type ReactElement, useState } from "react";
import type { RefundItem } from "refundkit";
import { Badge, Countdown, Item, ReturnAction, ReturnDialog, ReturnStatus } from "refundkit/parts";

const REASONS = ["Changed my mind", "Bought by mistake", "Not as described"];

/** No modal: the slip unfolds in place, and cannot be sent without a reason. */
export function ReturnSlip({ item }: { item: RefundItem }): ReactElement {
  const [reason, setReason] = useState("");
  const [open, setOpen] = useState(false);
  return (
    <ReturnDialog.Root item={item} note={reason} open={open} onOpenChange={setOpen} inline>
      <Item.Root className="slip">
        <header>
          <Item.Image />
          <h2>
            <Item.Name />
          </h2>
          <Badge />
          <Countdown />
        </header>
        <ReturnStatus.Root>
          <ReturnStatus.Message />
          <ReturnStatus.Claim />
          <ReturnStatus.Continue />
          <ReturnStatus.Dismiss />
        </ReturnStatus.Root>
        <ReturnAction.Root>
          <ReturnAction.Button aria-expanded={open} />
          <ReturnAction.Reason />
        </ReturnAction.Root>
        <ReturnDialog.Content>
          <ReturnDialog.Title />
          <label lang="en">
            Why is it going back?
            <select value={reason} onChange={(event) => setReason(event.target.value)}>
              <option value="">Choose a reason</option>
              {REASONS.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          </label>
          <ReturnDialog.Quantity />
          <ReturnDialog.Totals />
          <ReturnDialog.Warnings />
          <ReturnDialog.Acknowledge />
          <ReturnDialog.Irreversible />
          <ReturnDialog.Confirm disabled={!reason} />
          <ReturnDialog.Cancel />
        </ReturnDialog.Content>
      </Item.Root>
    </ReturnDialog.Root>
  );
}
