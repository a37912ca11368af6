import { RefundError } from "../../../state/error.js";
import { type Currency, currencyOn, textOf } from "../currency.js";
import { unreadable } from "../dialects/detect.js";
import { BALANCE, BALANCE_OF_ID, OWNER, SUPPLY_OF_ID, SYMBOL } from "../dialects/token-views.js";
import { isPerId } from "../lens/question.js";
import { wholeDays } from "../time/units.js";
import { type Evidence, isPersonal } from "./evidence.js";

/** Who has the item, and whether there is a purchase to read at all. */
export interface Holding {
  purchase: "found" | "none" | "spent";
  isHolder: boolean;
  /** Divisible items only. Each part is left out where no view gives it. */
  divisible?: { unit?: Currency; quantity?: bigint };
}

const DEAD = 0xdeadn;
const NO_PURCHASE: Holding = { purchase: "none", isHolder: false };

export function holdingOf(evidence: Evidence): Holding {
  const { kind, address, dialect } = evidence.contract;
  const hasId = evidence.id !== undefined;
  if (kind === "erc721") return hasId ? nftHolding(evidence) : NO_PURCHASE;
  if (kind === "erc1155") return hasId ? editionHolding(evidence) : NO_PURCHASE;
  if (hasId && dialect) throw new RefundError("invalid-item", `${address} is a fungible token. Leave out tokenId.`);
  return kind === "erc20" ? fungibleHolding(evidence) : escrowHolding(evidence);
}

/** The holder of an ERC-721 token, unless it is burned, unminted or back with its contract. */
export function ownerOf(evidence: Evidence): bigint | undefined {
  const owner = evidence.answer(OWNER);
  return owner && owner !== DEAD && !isWithContract(evidence) ? owner : undefined;
}

export function isOwnedByAccount(evidence: Evidence): boolean {
  return !!evidence.account && ownerOf(evidence) === BigInt(evidence.account);
}

/** It may have been returned, or be stock that was never sold. */
export function isWithContract(evidence: Evidence): boolean {
  return evidence.answer(OWNER) === BigInt(evidence.contract.address);
}

function nftHolding(evidence: Evidence): Holding {
  if (ownerOf(evidence)) {
    const isHolder = isOwnedByAccount(evidence);
    return { purchase: isHolder || !isPersonalWindow(evidence) ? "found" : "none", isHolder };
  }
  // With no owner, only a deadline that an unminted id would not have shows that there once was one.
  const deadline = evidence.value("deadline", isPerId);
  const wasSold = evidence.answer(OWNER) === DEAD || (deadline && deadline !== evidence.blankDeadline());
  const isStock = isWithContract(evidence) && evidence.value("used") === 0n;
  return wasSold && !isStock ? { purchase: "spent", isHolder: false } : NO_PURCHASE;
}

function editionHolding(evidence: Evidence): Holding {
  const { chain, address } = evidence.contract;
  const quantity = quantityOf(evidence, evidence.require(BALANCE_OF_ID));
  const currency = `eip155:${chain.id}/erc1155:${address}/${evidence.id}`;
  const unit = { decimals: 0, symbol: textOf(evidence.answer(SYMBOL)), currency };
  const isOnSale = !isPersonalWindow(evidence) && (evidence.value("deadline") || evidence.answer(SUPPLY_OF_ID));
  return { purchase: quantity || isOnSale ? "found" : "none", isHolder: quantity > 0n, divisible: { unit, quantity } };
}

function fungibleHolding(evidence: Evidence): Holding {
  const { chain, address, sheet, dialect } = evidence.contract;
  if (!dialect) return { purchase: "found", isHolder: !!evidence.account && !!evidence.answer(BALANCE) };
  const quantity = quantityOf(evidence, evidence.require(BALANCE));
  const held = { isHolder: quantity > 0n, divisible: { unit: currencyOn(chain, address, sheet), quantity } };
  if (!isPersonalWindow(evidence)) return { ...held, purchase: quantity ? "found" : "none" };

  // Tokens alone show no purchase: they may have been a gift. Nor does a window added to a purchase time of 0.
  const deadline = evidence.value("deadline", isPersonal);
  const owed = evidence.value("quote", isPersonal);
  const hasBought = evidence.account && ((deadline && !wholeDays(Number(deadline))) || owed);
  return { ...held, purchase: !hasBought ? "none" : quantity || owed !== 0n ? "found" : "spent" };
}

/** The published standard has no views, so an account may have paid in without the escrow saying so. */
function escrowHolding(evidence: Evidence): Holding {
  const { settings, currencies } = evidence.contract;
  const unit = currencies.get(settings.paymentToken!);
  if (!unit) throw unreadable(settings.paymentToken!, "gives no usable answer to decimals()");
  const balance = evidence.account ? evidence.answer(BALANCE) : 0n;
  const quantity = balance && quantityOf(evidence, balance);
  return { purchase: quantity === 0n ? "none" : "found", isHolder: quantity !== 0n, divisible: { unit, quantity } };
}

function quantityOf(evidence: Evidence, balance: bigint): bigint {
  const limit = evidence.value("returnable") ?? balance;
  return !evidence.account ? 0n : limit < balance ? limit : balance;
}

/** The window is the account's own, and says nothing of anyone else's. */
export function isPersonalWindow({ contract: { views, dialect } }: Evidence): boolean {
  if (!dialect) return false;
  const timing = views.deadline ?? views.active ?? views.ended ?? views.started;
  return !timing || isPersonal(timing[0]!.question);
}
