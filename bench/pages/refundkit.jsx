import { RefundProvider } from "refundkit";
import { Card, DATED, sourceFor } from "./card.jsx";
import { idsUpTo, timeRender } from "./stopwatch.js";

window.show = ({ count, contract }) =>
  timeRender(DATED, count, () => (
    <RefundProvider source={sourceFor([31337])}>
      <div className="grid">
        {idsUpTo(count).map((tokenId) => (
          <Card key={tokenId} item={{ chainId: 31337, contract, tokenId }} />
        ))}
      </div>
    </RefundProvider>
  ));
