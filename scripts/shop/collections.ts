import { type Address, parseEther, parseUnits, toFunctionSelector, zeroAddress } from "viem";
import type { Collection } from "../../examples/marketplace/src/catalog";
import { DAY } from "../../tests/support/evm";

export const HOUR = 3_600;
/** The shop opened this long ago and has had a block an hour since, from which a deadline in blocks gets its date. */
export const HOURS_OPEN = 72;

export interface Stocked extends Omit<Collection, "address" | "price"> {
  /** A contract of tests/contracts, and its constructor's arguments. */
  deploy: [contract: string, ...args: unknown[]];
  /** Who mints each id, and the price that they list it at, if any. */
  tokens?: [holder: "studio" | "Alice" | "Bob", ether?: string][];
  /** A call that the seller makes afterwards. */
  thenSeller?: [name: string, ...args: unknown[]];
}

// Of TrickyNft's `Behaviour`.
const PAYS_NOTHING = 1;
const PAYS_A_FIFTH = 3;
const ONLY_FOR_THE_BUYER = 7;

const inEther = (price: string, window = 14 * DAY) => [zeroAddress, parseEther(price), window];

/** The README's example names the first contract that is deployed. */
export const dune: Stocked = {
  name: "Dune",
  hue: 32,
  note: "Refundable for 14 days from its mint, whoever holds it.",
  terms: { days: 14 },
  deploy: ["TimedNft", ...inEther("0.5")],
  tokens: [["studio", "0.5"], ["studio", "0.5"], ["Bob", "0.8"], ["Alice"]],
};

export const otherCollections = (coin: Address): Stocked[] => [
  {
    name: "Fjord",
    hue: 205,
    note: "Only its first buyer may return it.",
    deploy: ["TrickyNft", ...inEther("0.4")],
    tokens: [["Bob", "0.45"]],
    thenSeller: ["behave", ONLY_FOR_THE_BUYER],
  },
  {
    name: "Mesa",
    hue: 8,
    note: "Its deadline is a block, so the date is an estimate.",
    deploy: ["FinalNft", parseEther("0.25"), (30 * DAY) / HOUR],
    tokens: [["studio", "0.25"]],
  },
  {
    name: "Dusk",
    hue: 285,
    note: "Its window was in its last day when the chain started.",
    deploy: ["TimedNft", ...inEther("0.12", (HOURS_OPEN + 9) * HOUR)],
    tokens: [["studio", "0.12"]],
  },
  {
    name: "Basalt",
    hue: 240,
    note: "Sold with no right of return.",
    terms: "final-sale",
    deploy: ["TimedNft", ...inEther("0.3", 0)],
    tokens: [["studio", "0.3"]],
  },
  {
    name: "Lagoon",
    hue: 178,
    note: "Paid for, and refunded, in a stablecoin.",
    terms: { days: 30 },
    isPricedInCoin: true,
    deploy: ["TimedNft", coin, parseUnits("120", 6), 30 * DAY],
  },
  {
    name: "Spice",
    hue: 46,
    note: "A fungible token: return some and keep the rest.",
    terms: { days: 7 },
    isFungible: true,
    deploy: ["TimedToken", ...inEther("0.002", 7 * DAY)],
  },
  {
    name: "Quicksand",
    hue: 100,
    note: "Its contract lists a full refund, and pays a fifth.",
    deploy: ["TrickyNft", ...inEther("1")],
    tokens: [["Alice"]],
    thenSeller: ["behave", PAYS_A_FIFTH],
  },
  {
    name: "Mirage",
    hue: 335,
    note: "Its contract would take the token back and pay nothing.",
    deploy: ["TrickyNft", ...inEther("0.6")],
    tokens: [["studio", "0.6"], ["Alice"]],
    thenSeller: ["behave", PAYS_NOTHING],
  },
  {
    name: "Glacier",
    hue: 196,
    note: "It is locked, which stops a return.",
    deploy: ["LockableNft", ...inEther("0.2")],
    tokens: [["Alice"]],
    thenSeller: ["setLock", toFunctionSelector("locked(uint256)"), true],
  },
];
