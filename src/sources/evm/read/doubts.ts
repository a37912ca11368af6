import type { RefundFacts } from "../../../state/source.js";
import { isPerId, type ViewCall } from "../lens/view-call.js";
import { isReturned, ownerOf } from "./holding.js";
import { isPaidLater, isPersonal, type ItemResults } from "./item-results.js";

/** What an item's views leave open, and further requests can settle. */
export type Doubt = "sale" | "no-window" | "no-owner" | "denied" | "blank" | "escrow" | "claim";

/** `facts` are what the views alone give. Before money moves, the dry run itself asks owners and escrows. */
export function doubtOf(itemResults: ItemResults, facts: RefundFacts, isThorough?: boolean): Doubt | undefined {
  const { kind, dialect } = itemResults.contract;
  if (!dialect) return undefined;
  if (kind === "sale" && isTried(itemResults)) return "sale";
  // A flag that says "not returned" settles it as well as one that says "returned".
  if (facts.absent && itemResults.value("used") === undefined) return "no-owner";
  if (!facts.used && !facts.absent && isTried(itemResults)) return "no-window";

  if (!isThorough && kind === "escrow") return facts.isHolder && !showsWindow(itemResults) ? "escrow" : undefined;
  const isDenied = !facts.used && facts.window?.status === "none";
  if (!isThorough && isDenied && ownerOf(itemResults) && itemResults.denials().length) return "denied";
  const isUnexplained = kind === "erc20" && facts.isHolder && !facts.window;
  if ((isDenied || isUnexplained) && blankViewOf(itemResults)) return "blank";
  return mayHaveClaim(itemResults) ? "claim" : undefined;
}

/** The item's own deadline or quote, if it is 0 for all in the reading, as it may be before a milestone. */
export function blankViewOf(itemResults: ItemResults): ViewCall | undefined {
  const { views, results, dialect, kind } = itemResults.contract;
  const isOwn = kind === "erc20" ? isPersonal : isPerId;
  if (!dialect!.isBuiltIn || dialect!.falling || itemResults.says("excluded")) return undefined;
  return [...(views.deadline ?? []), ...(views.quote ?? [])]
    .map(({ viewCall }) => viewCall)
    .find((view) => isOwn(view) && itemResults.answer(view) === 0n && !results.rows.some((row) => row.get(view)));
}

/** A credit follows a return. An NFT shows whether it has had one, and other items do not. */
export function mayHaveClaim(itemResults: ItemResults): boolean {
  const { contract, account, id } = itemResults;
  if (!account || !contract.dialect!.claim.length) return false;
  if (contract.kind === "erc20" || contract.kind === "sale") return true;
  return id !== undefined && (contract.kind === "erc1155" || isPaidLater(contract) || isReturned(itemResults));
}

/** No view shows its window, so the refund call is tried. Under `dry-run-only` that is left to the button. */
function isTried(itemResults: ItemResults): boolean {
  const { name, token } = itemResults.contract.dialect!;
  return name !== "dry-run-only" && token !== "escrow" && !showsWindow(itemResults);
}

function showsWindow(itemResults: ItemResults): boolean {
  const roles = ["active", "started", "ended"] as const;
  return !!itemResults.contract.views.deadline || roles.some((role) => itemResults.value(role) !== undefined);
}
