import { RefundStatusStrip, useReturns } from "refundkit";
import { Empty, PageHeading } from "../parts/page";
import { useShop } from "../shop-context";

export function MyReturnsPage() {
  const { wallet } = useShop();
  const returns = useReturns();
  return (
    <>
      <PageHeading title="My returns" lead="Kept on this device, so they outlast the items and a reload." />
      {!returns.length && <Empty>{wallet ? "No returns yet." : "Choose an account above to see its returns."}</Empty>}
      <ul className="returns">
        {returns.map(({ id, lines, state }) => (
          <li key={id}>
            <img src={lines[0]?.item.image} alt="" />
            <h2>{lines.map(({ item }) => item.name).join(", ")}</h2>
            <RefundStatusStrip state={state} />
          </li>
        ))}
      </ul>
    </>
  );
}
