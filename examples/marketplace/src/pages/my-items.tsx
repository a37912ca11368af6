import { useState } from "react";
import { ConfirmModal, RefundPanel, useRefunds } from "refundkit";
import { formatEther } from "viem";
import { OwnerActions } from "../parts/owner-actions";
import { Empty, PageHeading } from "../parts/page";
import { useShop } from "../shop-context";

export function MyItemsPage() {
  const { wallet, inventory } = useShop();
  const account = wallet?.account.address;
  const holdings = inventory?.holdings?.account === account ? inventory?.holdings : undefined;
  const everything = [
    ...(holdings?.fungibles ?? []).map(({ item, balance }) => ({
      item,
      isHeld: balance > 0n,
      actions: <span className="muted">You hold {formatEther(balance)}</span>,
    })),
    ...(inventory?.tokens ?? []).map((token) => ({
      item: token.item,
      isHeld: token.owner === account,
      actions: <OwnerActions token={token} />,
    })),
  ];
  const results = useRefunds(everything.map(({ item }) => item));
  // What has just gone back stays until its ending has been dismissed.
  const shown = everything.filter(
    ({ isHeld }, index) => isHeld || ["pending", "rejected"].includes(results[index]!.status),
  );
  const held = everything.filter(({ isHeld }) => isHeld).map(({ item }) => item);
  const [picked, setPicked] = useState<string[]>([]);
  const chosen = held.filter(({ name }) => picked.includes(name!));
  const toggle = (name: string) =>
    setPicked(picked.includes(name) ? picked.filter((other) => other !== name) : [...picked, name]);

  return (
    <>
      <PageHeading
        title="My items"
        lead="Each button has passed a dry run of the return. Try them all: not every seller plays fair."
      >
        {wallet && (
          <ConfirmModal items={chosen}>
            <button disabled={!chosen.length}>Return selected</button>
          </ConfirmModal>
        )}
      </PageHeading>
      {!wallet && <Empty>Choose an account above to see its items.</Empty>}
      {holdings && !shown.length && <Empty>You hold nothing yet.</Empty>}
      <div className="panels">
        {holdings &&
          shown.map(({ item, isHeld, actions }) => (
            <div key={item.name} className="owned">
              <RefundPanel item={item} aria-label={item.name} actions={actions} />
              {isHeld && (
                <input
                  type="checkbox"
                  aria-label={`Select ${item.name}`}
                  checked={picked.includes(item.name!)}
                  onChange={() => toggle(item.name!)}
                />
              )}
            </div>
          ))}
      </div>
    </>
  );
}
