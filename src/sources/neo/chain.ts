import { RefundError, toRefundError } from "../../state/error.js";
import type { RefundAmount } from "../../state/types.js";
import { type StackItem, toBase64 } from "./encoding.js";
import type { Hash } from "./identifiers.js";
import type { Script } from "./script.js";

export interface NeoSourceOptions {
  /** A Neo N3 JSON-RPC node that keeps application logs. */
  rpcUrl: string;
  /** Links to a transaction. Default: Dora on MainNet and TestNet, and no link elsewhere. */
  explorerUrl?: (hash: string) => string | undefined;
  contracts?: readonly NeoContractSettings[];
}

export interface NeoContractSettings {
  contract: string;
  /** The token that `refundOf` counts in, for a contract with no `paymentToken()` method. */
  paymentToken: string;
}

/** What a contract's manifest says of it. */
export interface Manifest {
  isNft?: boolean;
  refunds?: boolean;
  quotes?: boolean;
  /** The call is `refund(buyer, amount)`. */
  namesBuyer?: boolean;
  paymentToken?: Hash;
  readAt: number;
}

/** The node, the network that it must be on, and what has been learnt from it. */
export interface Chain extends Pick<NeoSourceOptions, "rpcUrl" | "explorerUrl"> {
  id: number;
  paymentTokens: Map<Hash, Hash>;
  contracts: Map<Hash, Manifest>;
  units: Map<Hash, Omit<RefundAmount, "value">>;
  /** The greatest height seen. Behind a load balancer the next answer may be older. */
  highest: number;
}

export interface Execution {
  exception?: string | null;
  gasconsumed: string;
  stack: StackItem[];
  notifications: { contract: Hash; eventname: string; state: StackItem }[];
}

export const NETWORK_NAMES: Record<number, string> = { 860833102: "mainnet", 894710606: "testnet" };
export const AT_ONCE = 4;
export const SCOPE = "CalledByEntry";
const MOST_TRIES = 3;
const TIMEOUT = 30_000;
// "No such transaction" or "no such block", from old and new nodes of both makes.
const NOT_FOUND = [-100, -101, -103, -105, -109, -32602];

/** Gives `undefined` for what the node says it does not have. */
export async function request<Result>(chain: Chain, method: string, ...params: unknown[]): Promise<Result | undefined> {
  try {
    const response = await fetch(chain.rpcUrl, {
      method: "POST",
      // No content type is set: nodes need none, and a browser then sends no preflight.
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      signal: AbortSignal.timeout(TIMEOUT),
    });
    const { result, error } = await response.json();
    if (result || NOT_FOUND.includes(error?.code)) return result;
    throw new Error(`${method}: ${error?.message ?? response.status}`, { cause: error });
  } catch (cause) {
    throw toRefundError(cause);
  }
}

/** Runs a script against the head, free of charge. The first signer is the sender. */
export async function invoke(
  chain: Chain,
  script: Script,
  ...signers: Hash[]
): Promise<Execution & { halted: boolean }> {
  const result = await request<Execution & { state: string }>(
    chain,
    "invokescript",
    toBase64(script),
    signers.map((account) => ({ account, scopes: SCOPE })),
  );
  if (!result?.state) throw toRefundError(result);
  // neo-go halts with an exception when it cannot print a result.
  return { ...result, halted: result.state === "HALT" && !result.exception };
}

/** Asks again while the answer is older than block `height`: behind a load balancer the next may not be. */
export async function retryUntilHeight<Result>(
  height: number | undefined,
  ask: () => Promise<Result>,
  heightOf: (answer: Result) => number,
): Promise<Result> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const answer = await ask();
    if (heightOf(answer) >= (height ?? 0)) return answer;
  }
  throw new RefundError("unreachable", `The node stays behind block ${height}, which has been seen already.`);
}
