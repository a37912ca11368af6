import { useLayoutEffect, useMemo, useState, useSyncExternalStore } from "react";
import { RefundProvider } from "refundkit";
import { defineDialect, evmSource } from "refundkit/evm";
import { catalog, client, walletOf } from "./chain";
import { ItemPage } from "./pages/item";
import { MarketPage } from "./pages/market";
import { MintPage } from "./pages/mint";
import { MyItemsPage } from "./pages/my-items";
import { MyReturnsPage } from "./pages/my-returns";
import { CheckoutProvider } from "./parts/checkout";
import { Controls } from "./parts/controls";
import { ShopProvider, useShop } from "./shop-context";

const source = evmSource({
  clients: [client],
  // All else is detected. Nothing on a token points to a second contract, and a kept ticket looks like a rebate.
  contracts: catalog.collections.flatMap(({ address, refundContract, dialect }) =>
    refundContract || dialect ? { contract: address, refundContract, dialect: dialect && defineDialect(dialect) } : [],
  ),
});

const pages = [
  { path: "#/", title: "Market", Page: MarketPage },
  { path: "#/mint", title: "Mint", Page: MintPage },
  { path: "#/items", title: "My items", Page: MyItemsPage },
  { path: "#/returns", title: "My returns", Page: MyReturnsPage },
];

export function App() {
  const [name, setName] = useState(() => sessionStorage.getItem("sandglass:person") ?? "");
  const address = catalog.people.find((person) => person.name === name)?.address;
  const wallet = useMemo(() => address && walletOf(address), [address]);
  const choose = (next: string) => {
    sessionStorage.setItem("sandglass:person", next);
    setName(next);
  };
  // Stands in for a wallet's own prompt.
  const connect = () => choose(catalog.people[0]!.name);

  return (
    <RefundProvider source={source} wallet={wallet} onConnect={connect}>
      <ShopProvider wallet={wallet}>
        <Controls person={name} onPersonChange={choose} />
        <CheckoutProvider>
          <Storefront />
        </CheckoutProvider>
      </ShopProvider>
    </RefundProvider>
  );
}

function Storefront() {
  const { notice } = useShop();
  const path = useSyncExternalStore(watchPath, () => location.hash || "#/");
  const Page = pages.find((page) => page.path === path)?.Page;
  useLayoutEffect(() => void scrollTo(0, 0), [path]);
  return (
    <>
      <header className="masthead">
        <a className="brand" href="#/">
          Sandglass
        </a>
        <nav aria-label="Shop">
          {pages.map((page) => (
            <a key={page.path} href={page.path} aria-current={page.path === path ? "page" : undefined}>
              {page.title}
            </a>
          ))}
        </nav>
      </header>
      <main>{Page ? <Page /> : <ItemPage key={path} path={path} />}</main>
      <p className="notice" role="status" data-error={notice?.isError}>
        {notice?.text}
      </p>
    </>
  );
}

function watchPath(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}
