import type { Address } from "viem";
import { RefundError, toRefundError } from "../../../state/error.js";
import type { RefundCollection, RefundFoundItems, RefundSearch } from "../../../state/history.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { unreadable } from "../dialects/detect.js";
import { read } from "../read/read.js";
import { accountKey } from "../rpc/values.js";
import { findEditions, findNfts } from "./find-tokens.js";
import { createTokenCursor, type TokenCursor, type TokenSearch } from "./holdings.js";
import { type Collection, itemOf, readCollections, splitErrors } from "./read-collections.js";
import { type Search, spend, startSearch } from "./search.js";

interface Cursor {
  nfts: TokenCursor;
  editions: TokenCursor;
}

/** All that the account holds, by whichever way is cheapest for each collection. */
export async function findItems(
  chain: Chain,
  given: readonly RefundCollection[],
  options: RefundSearch<RefundItem[]>,
): Promise<RefundFoundItems & { cursor: Cursor }> {
  const account = accountKey(options.account);
  const cursor = (options.cursor as Cursor | undefined) ?? { nfts: createTokenCursor(), editions: createTokenCursor() };
  const search = await startSearch(chain, options);
  const { collections, errors } = splitErrors(given, await readCollections(search, given, account));
  const ofStandard = (standard: Collection["standard"]): Collection[] =>
    collections.filter((collection) => collection.standard === standard);

  const held = new Map<Collection, (bigint | undefined)[]>();
  const list = (): RefundItem[] =>
    collections.flatMap((collection) => (held.get(collection) ?? []).map((id) => itemOf(collection, id)));
  const tokenSearch: TokenSearch = {
    ...search,
    account,
    onHeld(changes) {
      for (const [collection, ids] of changes) held.set(collection, ids);
      options.onProgress?.(list());
    },
  };
  const fail = ({ given: collection }: Collection, error: RefundError): void => void errors.push({ collection, error });

  /** What was found before a fault is kept. */
  const attempt = async (group: Collection[], find: (group: Collection[]) => Promise<boolean>): Promise<boolean> =>
    !group.length ||
    find(group).catch((cause: unknown) => {
      options.signal?.throwIfAborted();
      for (const collection of group) fail(collection, toRefundError(cause));
      return false;
    });

  for (const token of ofStandard("erc20")) if (token.balance) held.set(token, [undefined]);
  const nfts = ofStandard("erc721").filter(
    (nft) => nft.balance !== undefined || fail(nft, unreadable(nft.address, "gives no usable answer to balanceOf")),
  );
  const completions = await Promise.all([
    attempt(nfts, (group) => findNfts(tokenSearch, group, cursor.nfts)),
    attempt(ofStandard("erc1155"), (group) => findEditions(tokenSearch, group, cursor.editions)),
    attempt(ofStandard(undefined), async (sales) => {
      for (const [place, answer] of (await havePaidIn(search, sales, account)).entries()) {
        if (answer instanceof RefundError) fail(sales[place]!, answer);
        else if (answer) held.set(sales[place]!, [undefined]);
      }
      return true;
    }),
  ]);
  return { items: list(), complete: !errors.length && !completions.includes(false), errors, cursor };
}

/** With no token to count, only the contract's refund terms say whether the account has anything there. */
async function havePaidIn(search: Search, sales: Collection[], account: Address): Promise<(boolean | RefundError)[]> {
  spend(search, 2);
  const { facts } = await read(search.chain, sales, account);
  return facts.map((known) => (known instanceof RefundError ? known : known.isHolder || !!known.claim));
}
