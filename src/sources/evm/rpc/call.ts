// Requests whose failure is an answer. A page of badges makes none.

import type { Hex } from "viem";
import { type Block, checkHex, parseRpcError, type EvmClient, isDeclined, type Message, request } from "./request.js";

export type CallResult = { ok: true; data: Hex } | { ok: false; data: Hex; text: string; cause: unknown };

const EXECUTION_FAILED = /revert|invalid ?(fe)?opcode|invalid jump|out ?of ?gas|VM execution error/i;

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

/** For what a node need not offer: `undefined` if it declines. An outage still throws. */
export async function ifOffered<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (isDeclined(error)) return undefined;
    throw error;
  }
}
