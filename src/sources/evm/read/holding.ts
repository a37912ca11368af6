import { RefundError } from "../../../state/error.js";
import { type Currency, currencyOn, textOf } from "./currency.js";
import { BALANCE, BALANCE_OF_ID, OWNER, SUPPLY_OF_ID, SYMBOL } from "../dialects/token-views.js";
import { isPerId } from "../lens/view-call.js";
import { wholeDays } from "../time/units.js";
import { type ItemResults, isPersonal } from "./item-results.js";

/** Who has the item, and whether there is a purchase to read at all. */
export interface Holding {
  purchase: "found" | "none" | "spent";
  isHolder: boolean;
  /** Divisible items only. Each part is left out where no view gives it. */
  divisible?: { unit?: Currency; quantity?: bigint };
}

const DEAD = 0xdeadn;
const NO_PURCHASE: Holding = { purchase: "none", isHolder: false };

export function holdingOf(itemResults: ItemResults): Holding {
  const { kind, address, dialect } = itemResults.contract;
  const hasId = itemResults.id !== undefined;
  if (kind === "erc721") return hasId ? nftHolding(itemResults) : NO_PURCHASE;
  if (kind === "erc1155") return hasId ? editionHolding(itemResults) : NO_PURCHASE;
  if (hasId && dialect) throw new RefundError("invalid-item", `${address} has no token ids. Leave out tokenId.`);
  if (kind === "sale") return saleHolding(itemResults);
  return kind === "erc20" ? fungibleHolding(itemResults) : escrowHolding(itemResults);
}

/** The holder of an ERC-721 token, unless it is burned, unminted or back with its contract. */
export function ownerOf(itemResults: ItemResults): bigint | undefined {
  const owner = itemResults.answer(OWNER);
  return owner && owner !== DEAD && !isWithContract(itemResults) ? owner : undefined;
}

export function isOwnedByAccount(itemResults: ItemResults): boolean {
  return !!itemResults.account && ownerOf(itemResults) === BigInt(itemResults.account);
}

/** It may have been returned, or be stock that was never sold. */
export function isWithContract(itemResults: ItemResults): boolean {
  const { address, settings } = itemResults.contract;
  return [address, settings.refundContract].some((each) => each && itemResults.answer(OWNER) === BigInt(each));
}

/** For an ERC-721 token. */
export function isReturned(itemResults: ItemResults): boolean {
  return itemResults.says("used") || nftHolding(itemResults).purchase === "spent";
}

function nftHolding(itemResults: ItemResults): Holding {
  if (ownerOf(itemResults)) {
    const isHolder = isOwnedByAccount(itemResults);
    return { purchase: isHolder || itemResults.trial || !isPersonalWindow(itemResults) ? "found" : "none", isHolder };
  }
  // With no owner, only a deadline that an unminted id would not have shows that there once was one.
  const deadline = itemResults.value("deadline", isPerId);
  const wasSold =
    itemResults.wasReturned ||
    itemResults.answer(OWNER) === DEAD ||
    (deadline && deadline !== itemResults.blankDeadline());
  const isStock = isWithContract(itemResults) && itemResults.value("used") === 0n;
  return wasSold && !isStock ? { purchase: "spent", isHolder: false } : NO_PURCHASE;
}

function editionHolding(itemResults: ItemResults): Holding {
  const { chain, address } = itemResults.contract;
  const quantity = quantityOf(itemResults, itemResults.require(BALANCE_OF_ID));
  const currency = `eip155:${chain.id}/erc1155:${address}/${itemResults.id}`;
  const unit = { decimals: 0, symbol: textOf(itemResults.answer(SYMBOL)), currency };
  const isOnSale =
    !isPersonalWindow(itemResults) && (itemResults.value("deadline") || itemResults.answer(SUPPLY_OF_ID));
  return { purchase: quantity || isOnSale ? "found" : "none", isHolder: quantity > 0n, divisible: { unit, quantity } };
}

function fungibleHolding(itemResults: ItemResults): Holding {
  const { chain, address, results, dialect } = itemResults.contract;
  if (!dialect) return { purchase: "found", isHolder: !!itemResults.account && !!itemResults.answer(BALANCE) };
  const quantity = quantityOf(itemResults, itemResults.require(BALANCE));
  const held = { isHolder: quantity > 0n, divisible: { unit: currencyOn(chain, address, results), quantity } };
  if (itemResults.trial || !isPersonalWindow(itemResults)) return { ...held, purchase: quantity ? "found" : "none" };

  // Tokens alone show no purchase: they may have been a gift. Nor does a window added to a purchase time of 0.
  const deadline = itemResults.value("deadline", isPersonal);
  const owed = itemResults.value("quote", isPersonal);
  const hasBought = itemResults.account && ((deadline && !wholeDays(Number(deadline))) || owed);
  return { ...held, purchase: !hasBought ? "none" : quantity || owed !== 0n ? "found" : "spent" };
}

/** The published standard has no views, so an account may have paid in without the escrow saying so. */
function escrowHolding(itemResults: ItemResults): Holding {
  const { settings, currencies } = itemResults.contract;
  const unit = currencies.get(settings.paymentToken!);
  const balance = itemResults.account ? itemResults.answer(BALANCE) : 0n;
  const quantity = balance && quantityOf(itemResults, balance);
  return { purchase: quantity === 0n ? "none" : "found", isHolder: quantity !== 0n, divisible: { unit, quantity } };
}

/** Where no view says what the account paid in, a dry run does. */
function saleHolding(itemResults: ItemResults): Holding {
  const isHolder = itemResults.sale?.isHolder ?? (!!itemResults.account && itemResults.value("paidIn") !== 0n);
  return { purchase: isHolder ? "found" : "none", isHolder };
}

function quantityOf(itemResults: ItemResults, balance: bigint): bigint {
  const limit = itemResults.value("returnable") ?? balance;
  return !itemResults.account ? 0n : limit < balance ? limit : balance;
}

/** The window is the account's own, and says nothing of anyone else's. */
export function isPersonalWindow({ contract: { views, dialect } }: ItemResults): boolean {
  if (!dialect) return false;
  const timing = views.deadline ?? views.active ?? views.ended ?? views.started;
  return !timing || isPersonal(timing[0]!.viewCall);
}
