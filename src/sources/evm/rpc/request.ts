import type { Address, Client, Hex } from "viem";
import { quoted, RefundError } from "../../../state/error.js";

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
const wrappers = new WeakSet<EvmClient>();

// Milliseconds between requests. The longest is well within any free tier's rate.
const LEAST_GAP = 100;
const MOST_GAP = 400;
const GAP_HALF_LIFE = 5_000;
// Most limits are counted by the second.
const FIRST_PAUSE = 1_000;
const MOST_PAUSE = 30_000;

const throttles = new WeakMap<object, Throttle>();

/** An address that nobody has the key to, where a state override puts a program. */
export const PROGRAM_ADDRESS: Address = "0x70726f6772616d2d70726f6772616d2d70726f67";

// The node wants a `to`, lets nobody deploy, or charges more for a constructor's output than a call may spend.
const NEEDS_OVERRIDE =
  /toAddressIsNull|\bto\b\W{0,3}(address|field|param|is|must|required|cannot)|(missing|invalid|no|without)\b.{0,20}\Wto\b|recipient|creation|deploy|code storage/i;
const overriding = new WeakSet<EvmClient>();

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

/** A client that changes requests and hands them on to `request`, which slows and repeats them only there. */
export function wrapClient(
  { chain }: EvmClient,
  ask: (method: string, params: unknown[]) => Promise<unknown>,
): EvmClient {
  const wrapper = {
    chain,
    request: ({ method, params }: { method: string; params: unknown[] }) => ask(method, params),
  };
  wrappers.add(wrapper);
  return wrapper;
}

/** Spaces a node's requests out once it has said that they are too many, and less and less as it stops saying so. */
class Throttle {
  #gap = 0;
  #slowedAt = -Infinity;
  #nextAt = 0;
  #refusalsInARow = 0;

  /** Nothing, if the request may go at once. */
  nextTurn(): Promise<void> | undefined {
    const now = performance.now();
    const wait = this.#nextAt - now;
    this.#nextAt = Math.max(now, this.#nextAt) + this.#gapAt(now);
    return wait > 0 ? new Promise((resolve) => setTimeout(resolve, wait)) : undefined;
  }

  noteAnswer(): void {
    this.#refusalsInARow = 0;
  }

  /** Returns whether to try again: a node that refuses every rate has more wrong with it than that. */
  slowDown(sentAt: number, retryAfterSeconds = 0): boolean {
    const now = performance.now();
    // A request that was already on its way says nothing of the new rate.
    if (sentAt > this.#slowedAt) {
      this.#gap = Math.min(MOST_GAP, Math.max(LEAST_GAP, this.#gapAt(now) * 2));
      this.#slowedAt = now;
      this.#refusalsInARow++;
    }
    const pause = retryAfterSeconds * 1000 || (this.#refusalsInARow === 1 ? FIRST_PAUSE : 0);
    this.#nextAt = Math.max(this.#nextAt, now + Math.min(pause, MOST_PAUSE));
    return this.#refusalsInARow < 3;
  }

  #gapAt(now: number): number {
    const gap = this.#gap / 2 ** ((now - this.#slowedAt) / GAP_HALF_LIFE);
    return gap < LEAST_GAP / 4 ? 0 : gap;
  }
}

function throttleOf(client: object): Throttle {
  if (!throttles.has(client)) throttles.set(client, new Throttle());
  return throttles.get(client)!;
}

/** Runs a constructor, with its arguments appended, and gives what it returns. Nothing is deployed. */
export async function runProgram(client: EvmClient, code: Hex, block: Block): Promise<Hex> {
  const byOverride = async (): Promise<Hex> => {
    const message = { to: PROGRAM_ADDRESS, data: "0x" };
    const output = checkHex(await request(client, "eth_call", message, block, { [PROGRAM_ADDRESS]: { code } }));
    if (output === "0x") throw new TypeError("The node ignored a state override.");
    overriding.add(client);
    return output;
  };
  if (overriding.has(client)) return byOverride();
  try {
    return checkHex(await request(client, "eth_call", { data: code }, block));
  } catch (error) {
    const { text } = parseRpcError(error);
    if (!NEEDS_OVERRIDE.test(text)) throw error;
    return byOverride().catch((cause: unknown) => {
      // A smaller request may do without the override.
      if (isTooMuch(error) || isTooMuch(cause)) throw isTooMuch(error) ? error : cause;
      if (!(cause instanceof TypeError) && !isDeclined(cause)) throw cause;
      const message = `The node refuses an eth_call with no \`to\` (${quoted(text)}), and has no state overrides.`;
      throw new RefundError("unreachable", `${message} Use a node that allows one of the two.`, { cause });
    });
  }
}
