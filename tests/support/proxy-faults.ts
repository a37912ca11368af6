import { keccak256, toHex } from "viem";
import type { Quirk } from "./evm-node";

const refusal = (message: string, code = -32000) => ({ error: { code, message } });

/** Where each method takes its block. */
const BLOCK_AT = {
  eth_call: 1,
  eth_getBalance: 1,
  eth_getCode: 1,
  eth_getTransactionCount: 1,
  eth_simulateV1: 1,
  eth_createAccessList: 1,
  eth_getBlockByNumber: 0,
};
const BY_HASH = ["eth_getTransactionByHash", "eth_getTransactionReceipt"];

const headOf = async (forward) => Number((await forward({ method: "eth_blockNumber", params: [] })).result);

/** Each quirk sees the node that the ones after it make. */
export function chained(...quirks: (Quirk | undefined | false)[]): Quirk {
  return (call, forward) =>
    quirks.reduceRight(
      (next, quirk) => async (each) => (quirk && (await quirk(each, next))) || next(each),
      forward,
    )(call);
}

export function when(applies: (call) => unknown, quirk: Quirk): Quirk {
  return (call, forward) => (applies(call) ? quirk(call, forward) : undefined);
}

/** A balancer between a sound node and this one. Strict turns could lock onto a check, and give one method to one node. */
export function halfTheTime(quirk: Quirk): Quirk {
  let turn = 0;
  return when(() => Number(keccak256(toHex(turn++)).slice(0, 4)) % 2 === 0, quirk);
}

/** A node that has yet to see the last blocks. */
export function lagging(blocks: number): Quirk {
  return async ({ method, params }, forward) => {
    const head = Math.max(0, (await headOf(forward)) - blocks);
    if (method === "eth_blockNumber") return { result: toHex(head) };
    if (method === "eth_getLogs" || BY_HASH.includes(method)) {
      const answer = await forward({ method, params });
      const isKnown = (each) => Number(each?.blockNumber) <= head;
      if (answer.error) return answer;
      return {
        result: Array.isArray(answer.result)
          ? answer.result.filter(isKnown)
          : isKnown(answer.result)
            ? answer.result
            : null,
      };
    }
    const block = params[BLOCK_AT[method]];
    if (block === "latest" || block === "pending")
      return forward({ method, params: params.with(BLOCK_AT[method], toHex(head)) });
    if (Number(block) > head) return method === "eth_getBlockByNumber" ? { result: null } : refusal("header not found");
  };
}

/** A node that keeps every block, but only the last few states, and does not trace. */
export function pruned(kept: number, message = "missing trie node 5f2a (path ) state is not available"): Quirk {
  return async ({ method, params }, forward) => {
    if (method === "debug_traceTransaction") return refusal("the method debug_traceTransaction does not exist", -32601);
    const block = method === "eth_getBlockByNumber" ? NaN : Number(params[BLOCK_AT[method]]);
    if (block >= 0 && block <= (await headOf(forward)) - kept) return refusal(message);
  };
}

export function logsLimitedTo(blocks: number): Quirk {
  return ({ method, params: [filter] }) =>
    method === "eth_getLogs" && filter.toBlock - filter.fromBlock >= blocks
      ? refusal(`eth_getLogs is limited to a range of ${blocks} blocks`, -32005)
      : undefined;
}

/** As with a private relay: a transaction is invisible until it is mined. */
export const blindToPending: Quirk = async (call, forward) => {
  if (call.method !== "eth_getTransactionByHash") return undefined;
  const { result } = await forward(call);
  return { result: result?.blockNumber ? result : null };
};

/** The ways in which a node is down for a while. */
export const outages = {
  "HTTP 429": () => ({ status: 429 }),
  "-32005": () => refusal("limit exceeded", -32005),
  "-32007": () => refusal("15/second request limit reached", -32007),
  "an HTML error page": () => ({ status: 502 }),
} satisfies Record<string, Quirk>;

/** A node whose `eth_call` takes a message and a block, and no more. */
export const noOverrides: Quirk = ({ method, params }) =>
  method === "eth_call" && params.length > 2 ? refusal("too many arguments, want at most 2", -32602) : undefined;
