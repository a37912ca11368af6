import { RefundError, toRefundError } from "../../state/error.js";
import type { RefundChainReturn, RefundHistorySource, RefundSearchResult } from "../../state/history.js";
import type { RefundSource } from "../../state/source.js";
import type { RefundItem } from "../../state/types.js";
import type { RefundReturn } from "../returns/types.js";
import { callHost, type Session } from "../session.js";
import { explain } from "./explain.js";
import { fromChain, mergeReturns } from "./merge.js";
import { checkBudget, checkCollection, checkCollections, collectionKey, type Cursors, searchChains } from "./search.js";
import type { RefundHistoryMethods } from "./types.js";

export interface HistoryHost {
  session: Session;
  /** Resolves once the account is known. */
  ready(): Promise<void> | undefined;
  /** The connected account's, on this device. */
  returns(): RefundReturn[];
}

export function historyMethods(host: HistoryHost): RefundHistoryMethods {
  const { session } = host;
  const { source } = session;
  const cursors: Cursors = new Map();
  /** The messages of the mistakes that `onEvent` has had: a poll would repeat them for ever. */
  const reported = new Set<string>();

  /** A buyer is told only that a search failed, so the cause must reach the developer. */
  async function reporting<Result extends RefundSearchResult>(search: Promise<Result>): Promise<Result> {
    const report = (error: unknown): void => {
      if (!(error instanceof RefundError) || reported.has(error.message)) return;
      if (error.code !== "unreachable") reported.add(error.message);
      session.report(error);
    };
    const result = await search.catch((error: unknown) => (report(error), Promise.reject(error)));
    for (const error of new Set(result.errors?.map((each) => each.error))) report(error);
    return result;
  }

  async function accountOrConnected(named: string | undefined): Promise<string | null> {
    if (named !== undefined) return source.accountKey(named);
    await host.ready();
    return session.account;
  }

  async function requireAccount(named: string | undefined): Promise<string> {
    const account = await accountOrConnected(named);
    if (account) return account;
    throw new RefundError("no-account", "A search needs an account. Connect a wallet, or pass `account`.");
  }

  const searches: Pick<RefundHistoryMethods, "findItems" | "findReturns"> = {
    async findItems(given, { account: named, onProgress, ...options } = {}) {
      const collections = checkCollections(source, given);
      const findItems = methodOf(source, "findItems");
      const distinct = (items: RefundItem[]): RefundItem[] => [
        ...new Map(items.map((item) => [source.key(item), item])).values(),
      ];
      const { found, ...result } = await searchChains<RefundItem>(cursors, collections, {
        ...options,
        kind: "items",
        account: await requireAccount(named),
        onProgress: onProgress && ((items) => callHost(onProgress, distinct(items))),
        searchChain: async (own, search) => {
          const answer = await findItems(own, search);
          return { ...answer, found: answer?.items };
        },
      });
      throwIfNothingWasRead(found, result, collections.size);
      return { items: distinct(found), ...result };
    },

    async findReturns(given, { account: named, onProgress, ...options } = {}) {
      const collections = checkCollections(source, given);
      const account = await requireAccount(named);
      const chainIds = new Set(given.map(({ chainId }) => chainId));
      // The device may hold returns on a chain that the source no longer has, and for which it has no key.
      const isSearched = ({ chainId, lines }: RefundReturn): boolean =>
        chainIds.has(chainId) && lines.some(({ item }) => collections.has(collectionKey(source, item)));
      const onDevice = (): RefundReturn[] => (account === session.account ? host.returns().filter(isSearched) : []);

      if (onDevice().length) callHost(onProgress, onDevice());
      const { found, ...result } = await searchChains<RefundChainReturn>(cursors, collections, {
        ...options,
        kind: "returns",
        account,
        onProgress: onProgress && ((onChain) => callHost(onProgress, mergeReturns(source, onDevice(), onChain))),
        searchChain: async (own, search) => {
          const answer = (await source.findReturns?.(own, search)) ?? { returns: [], complete: false };
          return { ...answer, found: answer.returns };
        },
      });
      const returns = mergeReturns(source, onDevice(), found);
      throwIfNothingWasRead(returns, result, collections.size);
      return { returns, ...result };
    },
  };

  return {
    findItems: (...args) => reporting(searches.findItems(...args)),
    findReturns: (...args) => reporting(searches.findReturns(...args)),

    async verifyReturn(query) {
      checkCollection(source, query);
      const account = query.account === undefined ? undefined : source.accountKey(query.account);
      const found = await withRefundError(methodOf(source, "verifyReturn")({ ...query, account }));
      return found && fromChain(found);
    },

    async explain(item, options) {
      checkCollection(source, item);
      source.key(item);
      return withRefundError(explain(source, item, await accountOrConnected(options?.account)));
    },

    async findSample(collection, options) {
      checkCollection(source, collection);
      checkBudget(options?.budget);
      return withRefundError(methodOf(source, "findSample")(collection, options));
    },
  };
}

function methodOf<Name extends keyof RefundHistorySource>(
  source: RefundSource,
  name: Name,
): NonNullable<RefundHistorySource[Name]> {
  const method = (source as RefundHistorySource)[name];
  if (method) return method;
  throw new RefundError("unsupported", `This source has no \`${name}\`. Add one: { ...source, ${name} }.`);
}

/** An outage must not read as an empty list. */
function throwIfNothingWasRead(found: unknown[], { errors }: RefundSearchResult, collections: number): void {
  const failures = errors?.filter(({ error }) => error.code !== "unconfirmed") ?? [];
  if (!found.length && failures.length && failures.length >= collections) throw failures[0]!.error;
}

function withRefundError<Result>(answer: Promise<Result>): Promise<Result> {
  return answer.catch((cause) => Promise.reject(toRefundError(cause)));
}
