import type { RefundTermsOffer } from "refundkit";
import type { DialectDefinition } from "refundkit/evm";
import type { Address } from "viem";

/** What the shop's back end knows. */
export interface Catalog {
  chainId: number;
  rpcUrl: string;
  /** Differs for each chain that is started. */
  genesis: string;
  market: Address;
  coin: Coin;
  /** The shop's own account, whose listings are first sales. */
  studio: Address;
  people: Person[];
  collections: Collection[];
}

interface Coin {
  address: Address;
  symbol: string;
  decimals: number;
}

interface Person {
  name: string;
  address: Address;
}

export interface Collection {
  name: string;
  address: Address;
  /** What there is to try with it. */
  note: string;
  hue: number;
  /** In base units, for one whole token. */
  price: string;
  isPricedInCoin?: boolean;
  isFungible?: boolean;
  /** A crowdfund or presale, which has no token. */
  isSale?: boolean;
  /** Where its refunds are made, if that is a second contract. */
  refundContract?: Address;
  /** How its refund works, where that cannot be detected. */
  dialect?: DialectDefinition;
  /** What the seller advertises. A collection with terms is on the mint page. */
  terms?: RefundTermsOffer;
}
