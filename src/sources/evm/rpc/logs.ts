import { type Address, type Hex, parseAbi, parseEventLogs, type RpcLog, toEventSelector, toHex } from "viem";
import { lower } from "./call.js";
import { type EvmClient, isDeclined, isTooMuch, parseRpcError, request } from "./request.js";
import { NATIVE } from "./values.js";

export interface LogFilter {
  address?: Address | readonly Address[];
  topics?: readonly (Hex | readonly Hex[] | null)[];
}

export interface LogSearch {
  /** Each is asked over every range, and their logs are joined. */
  filters: readonly LogFilter[];
  /** Default: the chain's start. */
  fromBlock?: number;
  /** As the RPC counts blocks. Default: the head, at the cost of a request. */
  toBlock?: number;
  /** How many more requests may be made. It is counted down, so several searches can share one. */
  budget: { requests: number };
  /** Given all the logs so far after each range. True ends the search. */
  isEnough?: (logs: readonly RpcLog[]) => boolean;
}

export interface FoundLogs {
  /** Newest first, each once. */
  logs: RpcLog[];
  /** The search reached `fromBlock`. If not, a missing log proves nothing. */
  complete: boolean;
  /** The oldest block searched. To go on, search again up to the block before it. */
  oldest: number;
}

/** One transfer of a token of any standard, or of the chain's own currency. Addresses are in lower case. */
export interface Movement {
  token: Address;
  from: Address;
  to: Address;
  id?: bigint;
  amount: bigint;
}

// The limits that providers set, so that a refusal is followed by a range that is likely to pass.
const SPANS = [1, 5, 10, 50, 100, 500, 1_000, 2_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const FIRST_SPAN = 10_000;

/** The span that last worked where a wider one was refused. It only saves the next search its first refusals. */
const workingSpans = new WeakMap<EvmClient, number>();

export const TRANSFER = toEventSelector("Transfer(address,address,uint256)");
export const EDITION_TRANSFERS = [
  toEventSelector("TransferSingle(address,address,address,uint256,uint256)"),
  toEventSelector("TransferBatch(address,address,address,uint256[],uint256[])"),
];

// Apart, because ERC-721's Transfer has the same signature as ERC-20's.
const FUNGIBLE = parseAbi(["event Transfer(address indexed from, address indexed to, uint256 amount)"]);
const WITH_IDS = parseAbi([
  "event Transfer(address indexed from, address indexed to, uint256 indexed id)",
  "event TransferSingle(address indexed by, address indexed from, address indexed to, uint256 id, uint256 amount)",
  "event TransferBatch(address indexed by, address indexed from, address indexed to, uint256[] ids, uint256[] amounts)",
]);

// A simulation's `traceTransfers` logs ether at the first address, and since Amsterdam (EIP-7708) every call at the second.
const LOGS_NATIVE = /^0x(e{40}|f{39}e)$/i;

/** Searches from the newest block back, in ranges that widen until the node refuses one. An outage throws. */
export async function findLogs(client: EvmClient, search: LogSearch): Promise<FoundLogs> {
  const { filters, budget, isEnough } = search;
  // The first block has no transactions.
  const first = Math.max(1, search.fromBlock ?? 1);
  let oldest = (search.toBlock ?? Number(await request<Hex>(client, "eth_blockNumber"))) + 1;
  let span = workingSpans.get(client) ?? FIRST_SPAN;
  let refused = Infinity;
  let logs: RpcLog[] = [];

  while (oldest > first && span && budget.requests >= filters.length) {
    budget.requests -= filters.length;
    const from = Math.max(first, oldest - span);
    const found = await readLogRange(client, filters, from, oldest - 1);
    if (found) {
      if (refused < Infinity) workingSpans.set(client, span);
      logs = logs.concat(found.reverse());
      oldest = from;
      if (isEnough?.(logs)) break;
    } else refused = oldest - from;
    const allowed = SPANS.filter((each) => each < refused);
    span = allowed.find((each) => each > span) ?? allowed.at(-1) ?? 0;
  }
  return { logs, complete: oldest <= first, oldest };
}

/** Oldest first, each once. `undefined`: the node declines a range this wide. */
export async function readLogRange(
  client: EvmClient,
  filters: readonly LogFilter[],
  from: number,
  to: number,
): Promise<RpcLog[] | undefined> {
  const range = { fromBlock: toHex(from), toBlock: toHex(to) };
  try {
    const lists = await Promise.all(
      filters.map((filter) => request<RpcLog[]>(client, "eth_getLogs", { ...filter, ...range })),
    );
    const unique = new Map(lists.flat().map((log) => [`${log.transactionHash} ${log.logIndex}`, log]));
    return [...unique.values()].sort(
      (a, b) => Number(a.blockNumber) - Number(b.blockNumber) || Number(a.logIndex) - Number(b.logIndex),
    );
  } catch (error) {
    const { text } = parseRpcError(error);
    const isLagging = /head|unknown block|block not found/i.test(text);
    // Some nodes give a range limit the code of a rate limit.
    if (!isLagging && (isDeclined(error) || isTooMuch(error) || /range|results/i.test(text))) return undefined;
    throw error;
  }
}

export function movementsIn(logs: readonly RpcLog[]): Movement[] {
  return logs.flatMap((log) =>
    parseEventLogs({ abi: log.topics.length === 3 ? FUNGIBLE : WITH_IDS, logs: [log] }).flatMap(({ args }) => {
      const token = LOGS_NATIVE.test(log.address) ? NATIVE : lower(log.address);
      const ends = { token, from: lower(args.from), to: lower(args.to) };
      if ("ids" in args) return args.ids.map((id, index) => ({ ...ends, id, amount: args.amounts[index] ?? 0n }));
      return { ...ends, id: "id" in args ? args.id : undefined, amount: "amount" in args ? args.amount : 1n };
    }),
  );
}

export function totalOf(movements: readonly Movement[]): bigint {
  return movements.reduce((sum, { amount }) => sum + amount, 0n);
}
