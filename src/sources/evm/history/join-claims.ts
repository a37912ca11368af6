import type { RefundChainReturn } from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import type { Found } from "./read-returns.js";

/** The earlier requests that a claim may have paid for, newest first. */
export function requestsOf(claim: Found, found: readonly Found[]): Found[] {
  const { item } = claim.returned.lines[0]!;
  const isClaimed = ({ returned }: Found): boolean =>
    returned.lines.some(
      ({ item: { contract, tokenId } }) =>
        contract === item.contract && (item.tokenId === undefined || tokenId === item.tokenId),
    );
  const requests = found.filter((each) => each.part === "request" && each.block <= claim.block && isClaimed(each));
  return item.tokenId === undefined ? requests : requests.slice(0, 1);
}

/** A request and its claim are one return, under the request's id. A sum that may be for several is left out. */
export function joinClaim({ returned: claim }: Found, requests: readonly Found[]): RefundChainReturn {
  const { id, lines, fee } = requests[0]!.returned;
  const namesItems = claim.lines[0]!.item.tokenId !== undefined;
  const isAllItPaid = namesItems ? claim.lines.length === lines.length : claim.paid?.value === requests[0]!.credit;
  const isWhole = requests.length === 1 && isAllItPaid;
  const fees = fee && claim.fee && { ...fee, value: fee.value + claim.fee.value };
  return defined({ ...claim, id, lines, paid: isWhole ? claim.paid : undefined, fee: isWhole ? fees : undefined });
}

/** Takes what was found, newest first. A claim with no request is no return: a rebate looks the same. */
export function joinClaims(found: readonly Found[]): RefundChainReturn[] {
  const returns = new Map(found.filter(({ part }) => part !== "claim").map((each) => [each, each.returned]));
  let unclaimed = found;
  for (const claim of found.filter(({ part }) => part === "claim").reverse()) {
    const requests = requestsOf(claim, unclaimed);
    if (requests.length) returns.set(requests[0]!, joinClaim(claim, requests));
    unclaimed = unclaimed.filter((each) => !requests.includes(each));
  }
  return [...returns.values()];
}
