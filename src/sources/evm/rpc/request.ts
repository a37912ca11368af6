import type { Address, Client, Hex } from "viem";
import { throttleOf } from "./throttle.js";

/** Any viem client that knows its chain. Only `request` is used, so it needs no actions. */
export type EvmClient = Pick<Client, "chain"> & { request(args: never, options?: never): Promise<unknown> };

export type Block = "latest" | "pending" | "finalized" | Hex;

export interface Message {
  from?: Address;
  to?: Address;
  data: Hex;
}

/** What a node or a wallet said, from under the errors that viem wraps around it. */
export interface RpcError {
  code?: number;
  status?: number;
  data?: Hex;
  /** In seconds. */
  retryAfter?: number;
  text: string;
}

const MOST_TRIES = 3;
const TOO_MUCH = /gas|size|too (large|big|long)|exceeds? (the )?(max|limit)|execution (aborted|timeout)/i;
const RATE_LIMITED = /\brate|too many requests|per second|quota|capacity/i;

// The last two are what viem makes of one error in place of a list of answers.
const BATCH_REFUSED = /\bbatch|missing response|not iterable/i;
const unbatched = new WeakSet<EvmClient>();
/** The clients that `wrapClient` made. */
export const wrappers = new WeakSet<EvmClient>();

/** Every request to a node goes through here. One that the node says is too many is made again, more slowly. */
export async function request<Result>(client: EvmClient, method: string, ...params: unknown[]): Promise<Result> {
  if (wrappers.has(client)) return client.request({ method, params } as never) as Promise<Result>;
  const throttle = throttleOf(client);
  for (let tries = 1; ; tries++) {
    const turn = throttle.nextTurn();
    if (turn) await turn;
    const sentAt = performance.now();
    try {
      const result = await send<Result>(client, method, params);
      throttle.noteAnswer();
      return result;
    } catch (error) {
      const rpcError = parseRpcError(error);
      if (!isRateLimit(rpcError)) throw error;
      const mayPass = throttle.slowDown(sentAt, rpcError.retryAfter);
      if (tries === MOST_TRIES || !mayPass) throw error;
    }
  }
}

/** Once a node has refused a JSON-RPC batch, each request goes by itself. */
async function send<Result>(client: EvmClient, method: string, params: unknown[]): Promise<Result> {
  const isAlone = unbatched.has(client);
  try {
    // viem batches only requests that share a signal.
    const options = isAlone ? { signal: new AbortController().signal } : undefined;
    return (await client.request({ method, params } as never, options as never)) as Result;
  } catch (error) {
    if (isAlone || !BATCH_REFUSED.test(parseRpcError(error).text)) throw error;
    unbatched.add(client);
    return send(client, method, params);
  }
}

/** Some nodes give the same code to a range of blocks that is too wide. */
function isRateLimit({ code, status, text }: RpcError): boolean {
  if (status === 429 || code === 429 || code === -32007) return true;
  return !/range|results|revert/i.test(text) && (code === -32005 || RATE_LIMITED.test(text));
}

export function checkHex(answer: unknown): Hex {
  if (typeof answer === "string" && answer.startsWith("0x")) return answer as Hex;
  throw new TypeError("The node's answer is not hex.");
}

export function parseRpcError(error: unknown): RpcError {
  const rpcError: RpcError = { text: "" };
  let layer = error as Record<string, unknown> | undefined;
  // Bounded, because a chain of causes can loop.
  for (let depth = 0; layer && depth < 8; depth++) {
    const { code, status, headers, data, details, message, cause } = layer;
    if (typeof code === "number") rpcError.code = code;
    if (typeof status === "number") rpcError.status = status;
    if (headers instanceof Headers) rpcError.retryAfter = Number(headers.get("retry-after")) || undefined;
    if (typeof data === "string") rpcError.data = /0x[\da-f]*$/i.exec(data)?.[0] as Hex | undefined;
    rpcError.text = String(details ?? message ?? rpcError.text);
    layer = (cause ?? (typeof data === "object" ? data : undefined)) as typeof layer;
  }
  return rpcError;
}

/** The node turned the request down for its size or its gas, so a smaller one may pass. */
export function isTooMuch(error: unknown): boolean {
  const { status, text } = parseRpcError(error);
  return status === 413 || (status !== 429 && TOO_MUCH.test(text) && !RATE_LIMITED.test(text));
}

/** The node understood the request and declined it, as against being down or busy; if given, in these words. */
export function isDeclined(error: unknown, words = /^/): boolean {
  const { code = -1, status, text } = parseRpcError(error);
  const isBusy = [-1, 429, -32005, -32007].includes(code) || RATE_LIMITED.test(text);
  return words.test(text) && (status === 400 || status === 403 || status === 405 || !isBusy);
}
