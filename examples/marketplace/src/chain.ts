import type { RefundAmount, RefundItem } from "refundkit";
import type { RefundCollection } from "refundkit/core";
import {
  type Address,
  createPublicClient,
  createTestClient,
  createWalletClient,
  defineChain,
  http,
  isAddressEqual,
  parseAbi,
} from "viem";
import { artwork } from "./artwork";
import type { Catalog, Collection } from "./catalog";

export const catalog: Catalog = await (await fetch("/catalog.json")).json();

const chain = defineChain({
  id: catalog.chainId,
  name: "Local chain",
  nativeCurrency: { name: "Ether", symbol: "ETH", decimals: 18 },
  rpcUrls: { default: { http: [catalog.rpcUrl] } },
});
const config = { chain, transport: http(catalog.rpcUrl, { batch: true }), pollingInterval: 1_000, cacheTime: 0 };

export const client = createPublicClient(config);
export const testClient = createTestClient({ ...config, mode: "anvil" });

/** The local node signs for its own accounts, so the shop needs no browser wallet. */
export const walletOf = (account: Address) => createWalletClient({ ...config, account });
export type Wallet = ReturnType<typeof walletOf>;

export const tokenAbi = parseAbi([
  "function ownerOf(uint256 id) view returns (address)",
  "function balanceOf(address holder) view returns (uint256)",
  "function buy() payable",
  "function buy(uint256 amount) payable",
  "function approve(address spender, uint256 amountOrId)",
  "function transferFrom(address from, address to, uint256 id)",
]);
export const marketAbi = parseAbi([
  "function offers() view returns ((address token, uint256 id, address seller, uint256 price)[])",
  "function list(address token, uint256 id, uint256 price)",
  "function buy(address token, uint256 id) payable",
]);

export function inEther(value: bigint): RefundAmount {
  return { value, decimals: 18, symbol: "ETH", currency: "ether" };
}

export function inCoin(value: bigint): RefundAmount {
  const { address, decimals, symbol } = catalog.coin;
  return { value, decimals, symbol, currency: address };
}

/** A token, or with no id the collection itself: a fungible token, or one that is yet to be minted. */
export function itemOf({ address, name, hue }: Collection, tokenId?: bigint): RefundItem {
  return {
    chainId: catalog.chainId,
    contract: address,
    tokenId,
    name: tokenId === undefined ? name : `${name} #${tokenId}`,
    image: artwork(hue, Number(tokenId ?? 0)),
  };
}

/** What refundkit searches for an account's items and returns. */
export const collections: RefundCollection[] = catalog.collections.map(({ address }) => ({
  chainId: catalog.chainId,
  contract: address,
}));

export function collectionAt(contract: string): Collection {
  return catalog.collections.find(({ address }) => isAddressEqual(address, contract as Address))!;
}

/** An item that refundkit found, with the shop's own name and picture. */
export function describeItem({ contract, tokenId }: RefundItem): RefundItem {
  return itemOf(collectionAt(contract), tokenId === undefined ? undefined : BigInt(tokenId));
}

export function pathOf({ name }: Collection, id: bigint): string {
  return `#/item/${name.toLowerCase().replaceAll(" ", "-")}/${id}`;
}
