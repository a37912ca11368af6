import { type Address, type Hex, pad, type RpcLog, type RpcTransaction, toEventSelector } from "viem";
import { mapAtMost } from "../../pool.js";
import { REFUND_CALLS } from "../dialects/calls.js";
import { selectorOf } from "../rpc/call.js";
import { findLogs, TRANSFER } from "../rpc/logs.js";
import { request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { type Contract, isWithContract, type ItemResults } from "./item-results.js";
import { targetOf } from "./refund-call.js";

/** How far one contract's logs have been searched, and the last word that they had on each id. */
interface Searched {
  /** As contracts count blocks, and as the RPC does. */
  height: number;
  toBlock: number;
  isComplete: boolean;
  lastLogs: Map<bigint, RpcLog>;
}

/** The events that tell of an NFT's return, each with the topic that holds its id. */
const ID_TOPICS = new Map<Hex, number>([
  [toEventSelector("Refund(uint256,address,uint256)"), 1],
  [toEventSelector("Refund(address,uint256)"), 2],
  [toEventSelector("Refund(address,uint256,uint256)"), 2],
]);
const MOST_REQUESTS = 24;
// Each costs a request.
const MOST_BURNS_LOOKED_UP = 24;
const AT_ONCE = 3;

/**
 * Tells returned tokens from those never sold, among one contract's tokens that nobody holds.
 * `burned`: it is gone, and nothing shows that a return took it. `null`: the node will not search far enough to tell.
 */
export async function findReturned(
  tokens: readonly ItemResults[],
  height: number,
): Promise<ItemResults["wasReturned"][]> {
  const { contract } = tokens[0]!;
  const { memory } = contract.chain;
  const keyOf = (token: ItemResults): string => `returned ${contract.address} ${token.id} ${isWithContract(token)}`;
  const known = tokens.map((token) => memory.get<true | "burned">(keyOf(token)));
  if (known.every(Boolean)) return known;

  const { lastLogs, isComplete } = await search(contract, height);
  const burns = tokens.flatMap((token, place) =>
    known[place] || isWithContract(token) ? [] : (lastLogs.get(token.id!) ?? []),
  );
  const transactions = new Set(
    burns.flatMap(({ topics, transactionHash }) => (topics[0] === TRANSFER ? transactionHash : [])),
  );
  return mapAtMost(AT_ONCE, tokens, async (token, place) => {
    const log = lastLogs.get(token.id!);
    if (known[place] || !log) return known[place] ?? (isComplete ? false : null);
    const isBurned = !isWithContract(token);
    // Stock gets to a contract by a mint or a plain transfer, and a token can be burned for nothing.
    const isLookedUp = !isBurned || transactions.size <= MOST_BURNS_LOOKED_UP;
    const isReturned = log.topics[0] !== TRANSFER || (isLookedUp && (await isRefundTransaction(contract, log)));
    const verdict = isReturned || (isBurned && "burned");
    if (verdict) memory.set(keyOf(token), verdict);
    return verdict;
  });
}

/** Whether the log's transaction holds one of the contract's refund calls, at any depth of a smart account's. */
export async function isRefundTransaction({ chain, dialect }: Contract, log: RpcLog): Promise<boolean> {
  if (log.topics[1] === pad(NATIVE)) return false;
  const key = `input ${log.transactionHash}`;
  const input =
    chain.memory.get<Hex>(key) ??
    (await request<RpcTransaction>(chain.client, "eth_getTransactionByHash", log.transactionHash)).input;
  chain.memory.set(key, input);
  const calls = [...dialect!.refund, dialect!.batch ?? [], ...REFUND_CALLS[dialect!.token]].flat();
  return calls.some((signature) => input.includes(selectorOf(signature).slice(2)));
}

/** After a first search, only new blocks are read. One that the node refused is not remembered. */
async function search(contract: Contract, height: number): Promise<Searched> {
  const { chain, address } = contract;
  const key = `logs ${address}`;
  const old = chain.memory.get<Searched>(key);
  if (old && old.height >= height) return old;

  const receivers: Address[] = [NATIVE, address, targetOf(contract)];
  const filters = [
    { address, topics: [TRANSFER, null, [...new Set(receivers)].map((receiver) => pad(receiver))] },
    { address, topics: [[...ID_TOPICS.keys()]] },
  ];
  const toBlock = Number(await request<Hex>(chain.client, "eth_blockNumber"));
  const budget = { requests: MOST_REQUESTS };
  // A few blocks are read again, since a lagging node gives no error for blocks that it lacks.
  const { logs, complete, oldest } = await findLogs(chain.client, {
    filters,
    fromBlock: old && old.toBlock - 8,
    toBlock,
    budget,
  });

  const lastLogs = new Map(old?.lastLogs);
  for (const log of logs.reverse()) {
    const id = log.topics[ID_TOPICS.get(log.topics[0]!) ?? 3];
    const known = id && lastLogs.get(BigInt(id));
    // Of one transaction's logs, the return's own event says most.
    const isWeaker = log.topics[0] === TRANSFER && known?.transactionHash === log.transactionHash;
    if (id && !isWeaker) lastLogs.set(BigInt(id), log);
  }
  const searched = { height, toBlock, lastLogs, isComplete: complete && (old?.isComplete ?? true) };
  if (complete || (!old && oldest <= toBlock)) chain.memory.set(key, searched);
  return searched;
}
