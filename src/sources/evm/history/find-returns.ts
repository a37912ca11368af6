import { type Address, type Hash, pad, type RpcLog } from "viem";
import { RefundError, toRefundError } from "../../../state/error.js";
import type {
  RefundChainReturn,
  RefundCollection,
  RefundFoundChainReturns,
  RefundSearch,
} from "../../../state/history.js";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { lower } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { accountKey } from "../rpc/values.js";
import { readBlockStatus } from "../transactions/blocks.js";
import { isFinal } from "./is-final.js";
import { joinClaims, requestsOf } from "./join-claims.js";
import { readCollections, splitErrors } from "./read-collections.js";
import { type Found, readMined, readReturns } from "./read-returns.js";
import { readRefundFunctions, type RefundFunctions } from "./refund-functions.js";
import { type Search, spend, startSearch } from "./search.js";
import { TOKEN_EVENTS } from "./transfers.js";
import { hasSeenAll, type LogCursor, walkLogs } from "./walk-logs.js";
import { type SentCursor, walkSent } from "./walk-sent.js";

/** A transaction that may hold a return of one collection. */
interface Candidate {
  hash: Hash;
  contract: Address;
  /** Left out until it has been read. */
  found?: Found[];
}

export interface ReturnsCursor {
  candidates: Map<string, Candidate>;
  logs: LogCursor;
  /** The collections that `logs` is for. */
  logged?: string;
  sent: SentCursor;
}

export interface ReturnsSearch {
  account: Address;
  cursor: ReturnsCursor;
  /** Given all that has been found so far. True ends the search. */
  isEnough?(found: Found[]): boolean | void;
}

const AT_ONCE = 3;

export function createReturnsCursor(): ReturnsCursor {
  return { candidates: new Map(), logs: {}, sent: {} };
}

/** The account's returns, newest first, each proven as `verifyReturn` would. */
export async function findReturns(
  chain: Chain,
  given: readonly RefundCollection[],
  options: RefundSearch<RefundChainReturn[]>,
): Promise<RefundFoundChainReturns & { cursor: ReturnsCursor }> {
  const account = accountKey(options.account);
  const cursor = (options.cursor as ReturnsCursor | undefined) ?? createReturnsCursor();
  const search = await startSearch(chain, options);
  const { collections, errors } = splitErrors(given, await readCollections(search, given, account));
  if (!collections.length) return { returns: [], complete: false, errors, cursor };

  const isEnough = (found: Found[]): void => options.onProgress?.(joinClaims(found));
  const result = await searchReturns(search, await readRefundFunctions(search, collections), {
    account,
    cursor,
    isEnough,
  });
  errors.push(...[...result.errors].map(([{ collection }, error]) => ({ collection: collection.given, error })));
  const isInDoubt = result.found.some((each) => each.doubt && !requestsOf(each, result.found).length);
  const complete = result.complete && !errors.length && !isInDoubt;
  return { returns: joinClaims(result.found), complete, errors, cursor };
}

export async function searchReturns(
  search: Search,
  all: RefundFunctions[],
  { account, cursor, isEnough }: ReturnsSearch,
): Promise<{ found: Found[]; complete: boolean; errors: Map<RefundFunctions, RefundError> }> {
  const { candidates } = cursor;
  const collections = all.map(({ collection }) => collection);
  const errors = new Map<RefundFunctions, RefundError>();
  const found = (): Found[] =>
    [...candidates.values()].flatMap((candidate) => candidate.found ?? []).sort((a, b) => b.block - a.block);
  // What may yet change is read again by each search.
  const settled = new Set(
    [...candidates.values()].filter(({ found }) => found?.every(({ returned }) => returned.final)),
  );

  function consider(hash: Hash, address: Address): void {
    for (const { collection, contracts } of all) {
      const key = `${hash} ${collection.address}`;
      if (contracts.includes(address) && !candidates.has(key))
        candidates.set(key, { hash, contract: collection.address });
    }
  }

  /** True if the search should end. */
  async function readCandidates(): Promise<boolean> {
    const open = [...candidates].filter(([, candidate]) => !settled.has(candidate));
    // Those never read go first, so that a small budget still gets further each time.
    open.sort(([, a], [, b]) => Number(!!a.found) - Number(!!b.found));
    await mapAtMost(AT_ONCE, open, async ([key, candidate], place) => {
      const functions = all.find(({ collection }) => collection.address === candidate.contract);
      if (!functions || (place > 0 && search.budget.requests <= 0)) return;
      settled.add(candidate);
      try {
        spend(search);
        if (await stillStands(search, candidate)) return;
        const mined = await readMined(search, candidate.hash).catch((error: unknown) => {
          // Its block was replaced. If it is mined again, its logs will name it again.
          if (candidate.found && error instanceof RefundError) candidates.delete(key);
          else throw error;
        });
        if (mined) candidate.found = await readReturns(search, functions, mined, account);
      } catch (cause) {
        search.signal?.throwIfAborted();
        errors.set(functions, toRefundError(cause));
      }
    });
    return !!open.length && !!isEnough?.(found());
  }

  const address = [...new Set(all.flatMap(({ contracts }) => contracts))];
  if (cursor.logged !== address.join()) Object.assign(cursor, { logged: address.join(), logs: {} });
  const filters = [[null], [null, null]].map((before) => ({ address, topics: [...before, pad(account)] }));
  // Their returns move no token, and need not log anything.
  const silent = (): RefundFunctions[] =>
    all.filter(({ takesNothing, dialect, collection }) => {
      const isLogged = [...candidates.values()].some(
        ({ contract, found }) => contract === collection.address && found?.length,
      );
      return takesNothing && dialect?.item !== "voided" && (!isLogged || cursor.sent.nonce !== undefined);
    });

  async function walk(): Promise<boolean> {
    for await (const logs of walkLogs(search, collections, filters, cursor.logs)) {
      for (const log of logs) if (mayShowReturn(log, account)) consider(log.transactionHash!, lower(log.address));
      if (await readCandidates()) return false;
    }
    if ((await readCandidates()) || !hasSeenAll(cursor.logs, search)) return false;
    const unlogged = silent().map(({ collection }) => collection);
    if (!unlogged.length) return true;
    for await (const sent of walkSent(search, unlogged, account, cursor.sent)) {
      for (const { hash, to } of sent) if (to) consider(hash, lower(to));
      if (await readCandidates()) return false;
    }
    return !!cursor.sent.isAtStart;
  }

  const isWalked = await walk().catch((cause: unknown) => {
    search.signal?.throwIfAborted();
    for (const functions of all) errors.set(functions, toRefundError(cause));
  });
  const areAllRead = [...candidates.values()].every((candidate) => candidate.found);
  return { found: found(), complete: !!isWalked && areAllRead && !errors.size, errors };
}

/** For one that has been read, and waits for nothing but finality, a look at its block is enough. */
async function stillStands({ chain }: Search, { found }: Candidate): Promise<boolean> {
  if (!found?.length || found.some(({ returned }) => returned.waiting)) return false;
  const status = await readBlockStatus(chain.client, found[0]!);
  const final = await isFinal(chain.client, status, found[0]!.returned.endedAt);
  if (final) for (const each of found) each.returned = { ...each.returned, final };
  return status === "final" || status === "mined";
}

/** A token that leaves the account, or any event of the contract's own that names it. */
function mayShowReturn(log: RpcLog, account: Address): boolean {
  return !TOKEN_EVENTS.includes(log.topics[0]!) || movementsIn([log]).some(({ from }) => from === account);
}
