import { RefundPanel, useOwnedItems } from "refundkit";
import { collections, describeItem } from "../chain";
import { OwnerActions } from "../parts/owner-actions";
import { Empty, PageHeading } from "../parts/page";

export function MyItemsPage() {
  const { items, status, findMore } = useOwnedItems(collections);
  return (
    <>
      <PageHeading
        title="My items"
        lead="Each button has passed a dry run of the return. Try them all: not every seller plays fair."
      />
      <div className="panels">
        {items.map(describeItem).map((item) => (
          <RefundPanel
            key={item.name}
            item={item}
            aria-label={item.name}
            actions={item.tokenId !== undefined && <OwnerActions item={item} />}
          />
        ))}
      </div>
      {status === "not-connected" && <Empty>Choose an account above to see its items.</Empty>}
      {status === "complete" && !items.length && <Empty>You hold nothing yet.</Empty>}
      {(status === "partial" || status === "error") && (
        <Empty>
          Some items may be missing. <button onClick={findMore}>Look again</button>
        </Empty>
      )}
    </>
  );
}
