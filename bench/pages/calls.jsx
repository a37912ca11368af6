import { ListingCard, PurchaseModal, RefundButton, RefundProvider, useRefundStore } from "refundkit";
import { evmSource } from "refundkit/evm";
import "refundkit/styles.css";
import { createPublicClient, createWalletClient, custom, http } from "viem";
import { chainOf, idsUpTo, timeRender } from "./stopwatch.js";

const CARDS = {
  button: (item) => <RefundButton item={item} />,
  resale: (item) => (
    <ListingCard
      item={item}
      sale="resale"
      price="0.0002 ETH"
      action={
        <PurchaseModal sale="resale" price="0.0002 ETH">
          <button>Buy</button>
        </PurchaseModal>
      }
    />
  ),
};

/** Sends one transaction at a time, as a wallet does: anvil gives two that arrive together the same nonce. */
function inTurn(node) {
  let last = Promise.resolve();
  const send = (call) => (last = last.catch(() => {}).then(() => node.request(call)));
  return custom({ request: (call) => (call.method === "eth_sendTransaction" ? send(call) : node.request(call)) });
}

function ExposeStore() {
  window.store = useRefundStore();
  return null;
}

/** Renders `count` cards, and resolves once `until` matches `matches` elements. */
window.show = ({ chainId, contract, count, card, account, timeout, until, matches = count }) =>
  timeRender(until, matches, () => {
    const chain = chainOf(chainId);
    const [url] = chain.rpcUrls.default.http;
    const source = evmSource({ clients: [createPublicClient({ chain, transport: http(url, { timeout }) })] });
    // A wallet has its own node, so its calls are told apart and not counted.
    const wallet = account && createWalletClient({ chain, account, transport: inTurn(http(`${url}?wallet`)({})) });
    window.items = idsUpTo(count).map((tokenId) => ({ chainId, contract, tokenId, name: `Dune #${tokenId}` }));
    return (
      <RefundProvider source={source} wallet={wallet} account={account}>
        <ExposeStore />
        <div className="grid">
          {window.items.map((item) => (
            <div key={item.tokenId}>{CARDS[card](item)}</div>
          ))}
        </div>
      </RefundProvider>
    );
  });
