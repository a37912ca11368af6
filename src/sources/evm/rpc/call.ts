import {
  type Address,
  concat,
  encodeAbiParameters,
  type Hex,
  keccak256,
  type RpcLog,
  slice,
  stringToBytes,
  toHex,
  withRetry,
} from "viem";
import { RefundError } from "../../../state/error.js";
import { groupBy } from "../../lists.js";
import {
  type Block,
  checkHex,
  type EvmClient,
  isDeclined,
  isTooMuch,
  type Message,
  parseRpcError,
  request,
} from "./request.js";
import { NATIVE, parameterTypes } from "./values.js";

// Calls that send nothing, and whose failure is an answer. A page of badges makes none.

export type CallResult = { ok: true; data: Hex } | { ok: false; data: Hex; text: string; cause: unknown };

export interface TimedCall extends Required<Message> {
  /** A timestamp in seconds, for a call that is tried ahead of time. It holds for the calls after it too. */
  at?: number;
}

export interface SimulatedCall {
  status: Hex;
  returnData: Hex;
  gasUsed: Hex;
  logs?: RpcLog[];
  error?: { message?: string; data?: Hex };
}

type Touched = { address: Address; storageKeys: Hex[] }[];

const UNKNOWN_BLOCK = /header not found|unknown block|block.{0,80} not found|block ?out ?of ?range|missing trie node/i;
// Not a refusal of one old block.
const NO_SUCH_METHOD = /^(?!.*(state|histor|archiv)).*(method|support|not (allowed|available|enabled))/is;
const EXECUTION_FAILED = /revert|invalid ?(fe)?opcode|invalid jump|out ?of ?gas|VM execution error/i;

// A list encodes the same few signatures for every item.
const selectors = new Map<string, Hex>();

/**
 * An `eth_call`, with any overrides of state and block, whose revert is an answer. A fault of the node still
 * throws.
 */
export async function call(
  client: EvmClient,
  message: Message,
  block: Block,
  ...overrides: (object | undefined)[]
): Promise<CallResult> {
  try {
    const data = await request<Hex>(client, "eth_call", message, block, ...overrides.filter(Boolean));
    return { ok: true, data: checkHex(data) };
  } catch (cause) {
    const { code, data = "0x", text } = parseRpcError(cause);
    if (code === 3 || EXECUTION_FAILED.test(text)) return { ok: false, data, text, cause };
    throw cause;
  }
}

/**
 * Makes the calls in a row, from `time` on, in the blocks after `block`. One that fails does not stop the next.
 * `undefined`: the node cannot.
 */
export async function simulateCalls(
  { client, memory }: { client: EvmClient; memory: { canSimulate?: boolean } },
  calls: readonly TimedCall[],
  { block, time, overrides }: { block: Block; time: number; overrides?: object },
): Promise<SimulatedCall[] | undefined> {
  if (memory.canSimulate === false) return undefined;
  const timed = calls.map(({ from, to, data, at = time }) => ({ at: (time = at), call: { from, to, data } }));
  const blockStateCalls = groupBy(timed, ({ at }) => at).map((inBlock, place) => ({
    blockOverrides: { time: toHex(inBlock[0]!.at) },
    stateOverrides: place ? undefined : overrides,
    calls: inBlock.map(({ call }) => call),
  }));
  const simulated = await optionalRequest<{ calls: SimulatedCall[] }[] | null>(
    client,
    "eth_simulateV1",
    [{ blockStateCalls, traceTransfers: true }, block === "pending" ? "latest" : block],
    (error) => {
      // From a node that has simulated, it is an outage. Measuring less would warn the buyer for no reason.
      if (memory.canSimulate && parseRpcError(error).status! >= 500) throw error;
      if (isDeclined(error, NO_SUCH_METHOD)) memory.canSimulate ??= false;
    },
  );
  if (simulated) memory.canSimulate = true;
  const results = simulated?.flatMap((each) => each.calls);
  return results?.length === calls.length ? results : undefined;
}

/** The contracts and slots that a call touches as far as it gets, if the node will say. */
export async function accessListOf(
  client: EvmClient,
  message: Message,
  block: Block,
): Promise<{ touched: Touched; passed: boolean } | undefined> {
  type Answer = { accessList?: Touched; error?: string } | null;
  const answer = await optionalRequest<Answer>(client, "eth_createAccessList", [message, block]);
  const touched = answer?.accessList?.map((each) => ({ ...each, address: lower(each.address) }));
  return touched && { touched, passed: !answer!.error };
}

/** For a method that many nodes lack, and that their gateways turn away with any HTTP status. */
async function optionalRequest<Result>(
  client: EvmClient,
  method: string,
  params: unknown[],
  onRefusal?: (error: unknown) => void,
): Promise<Result | undefined> {
  try {
    return await retried(() => request<Result>(client, method, ...params));
  } catch (error) {
    const { status = 429 } = parseRpcError(error);
    if (status === 429 && !isDeclined(error)) throw error;
    onRefusal?.(error);
    return undefined;
  }
}

/** For what a node need not offer: `undefined` if it declines. An outage still throws. */
export async function ifOffered<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (isDeclined(error)) return undefined;
    throw error;
  }
}

/** In an ERC-20 or, for the zero address, in the chain's own currency. */
export async function readBalance(client: EvmClient, token: Address, holder: Address, block: Block): Promise<bigint> {
  if (token === NATIVE) return BigInt(await request<Hex>(client, "eth_getBalance", holder, block));
  return readNumber(client, { to: token, data: balanceOfCall(holder) }, block);
}

/** A view that reverts reads as 0, as `ownerOf` does for a burned token. */
export async function readNumber(client: EvmClient, view: { to: Address; data: Hex }, block: Block): Promise<bigint> {
  const { ok, data } = await call(client, { to: view.to, data: view.data }, block);
  return ok && data.length >= 66 ? BigInt(data.slice(0, 66)) : 0n;
}

export function nodeIsBehind(): RefundError {
  return new RefundError("unreachable", "The node is behind a block that was already seen. Try again in a moment.");
}

/** A node that lacks the block answers as if it declined the request, which would pass for a missing feature. */
function rethrowIfBehind(error: unknown): never {
  throw UNKNOWN_BLOCK.test(parseRpcError(error).text) ? nodeIsBehind() : error;
}

/** Behind a load balancer, the next try may reach a node that is well and up to date. */
export function retried<Result>(work: () => Promise<Result>): Promise<Result> {
  return withRetry(() => work().catch(rethrowIfBehind), {
    retryCount: 3,
    delay: 50,
    shouldRetry: ({ count, error }) =>
      error instanceof RefundError
        ? error.code === "unreachable"
        : count === 0 && !isDeclined(error) && !isTooMuch(error),
  });
}

export function selectorOf(signature: string): Hex {
  if (!selectors.has(signature)) selectors.set(signature, slice(keccak256(stringToBytes(signature)), 0, 4));
  return selectors.get(signature)!;
}

export function encodeCall(signature: string, args: readonly unknown[]): Hex {
  const parameters = parameterTypes(signature).map((type) => ({ type }));
  return concat([selectorOf(signature), encodeAbiParameters(parameters, args)]);
}

export function balanceOfCall(holder: Address): Hex {
  return encodeCall("balanceOf(address)", [holder]);
}

export function lower(address: Address): Address {
  return address.toLowerCase() as Address;
}

/** An account that has only delegated its code (EIP-7702) still sends its own transactions. */
export function isContractCode(code: Hex): boolean {
  return code !== "0x" && !code.startsWith("0xef0100");
}
