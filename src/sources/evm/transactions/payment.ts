// What a mined call paid.

import { type Address, type Hash, type Hex, type RpcLog, type RpcTransactionReceipt, toHex } from "viem";
import { lower, readBalance } from "../rpc/call.js";
import { movementsIn, totalOf } from "../rpc/logs.js";
import { type EvmClient, isDeclined, parseRpcError, request } from "../rpc/request.js";
import { NATIVE } from "../rpc/values.js";
import { readNonce, readTransactions, requestKnown } from "./blocks.js";
import { operationsOf } from "./receipt-logs.js";
import type { Mined, Ticket } from "./ticket.js";

/** OP-stack chains and Scroll charge for data on top of gas. */
type Receipt = RpcTransactionReceipt & { l1Fee?: Hex | null };

export interface Frame {
  type: string;
  from: Address;
  to?: Address;
  input?: Hex;
  value?: Hex;
  error?: string;
  calls?: Frame[];
  /** Only where they were asked for. Each has no more than its address, topics and data. */
  logs?: RpcLog[];
}

/** The call that pays, and what a dry run saw it pay, if there was one. */
type Call = Pick<Ticket, "account" | "to" | "data" | "payout">;
type Transaction = Pick<Mined, "hash" | "block" | "blockHash" | "isDirect">;

/**
 * What a mined call paid the account in one currency. `undefined`: this node cannot prove it.
 * `logs` are the call's own, where it shares its transaction with others.
 */
export async function measurePayment(
  client: EvmClient,
  call: Call,
  mined: Transaction,
  receipt: Receipt,
  token: Address,
  logs: readonly RpcLog[] = receipt.logs,
): Promise<bigint | undefined> {
  if (token !== NATIVE) return paidInToken(client, call, mined, token, logs);
  // Since the Amsterdam fork each transfer of ether is logged (EIP-7708). A smart account may do more than this call.
  const { received } = flowOf(call.account, NATIVE, logs);
  const isLogged = movementsIn(receipt.logs).some((movement) => movement.token === NATIVE);
  if (isLogged && (mined.isDirect || received <= BigInt(call.payout ?? 0))) return received;

  // Few nodes trace, but for a smart account balances say less.
  const ways = mined.isDirect ? [byBalances, byTrace] : [byTrace, byBalances];
  const errors: unknown[] = [];
  for (const way of ways) {
    const paid = await way(client, call, mined, receipt).catch((error: unknown) => void errors.push(error));
    if (paid !== undefined) return paid;
  }
  if (errors.length) throw errors[0];
  return undefined;
}

/** What the transaction cost its sender. */
export function feeOf({ gasUsed, effectiveGasPrice, l1Fee }: Receipt): bigint {
  return BigInt(gasUsed) * BigInt(effectiveGasPrice ?? 0) + BigInt(l1Fee ?? 0);
}

/** A balance moves with the whole block, so the account's gain counts only where something else bears it out. */
async function byBalances(
  client: EvmClient,
  { account, to, payout }: Call,
  { block, hash, isDirect }: Transaction,
  receipt: Receipt,
): Promise<bigint | undefined> {
  const [change, contractChange, before, after, prepaid] = await Promise.all([
    gainOver(client, NATIVE, account, block),
    gainOver(client, NATIVE, to, block),
    readNonce(client, account, block - 1),
    readNonce(client, account, block),
    paidToEntryPoint(client, account, block, receipt),
  ]);
  const isSender = lower(receipt.from) === account;
  const gain = change + prepaid + (isSender ? feeOf(receipt) : 0n);
  const expected = BigInt(payout ?? 0);
  // A smart account's nonce becomes 1 as it is deployed.
  const hasSentMore = after > (isSender ? before + 1 : Math.max(before, 1));
  if (hasSentMore || gain < 0n) return undefined;
  if (gain === -contractChange) return isDirect || gain <= expected ? gain : undefined;
  if (!isDirect || (gain && gain !== expected)) return undefined;

  // Others used the contract in this block, or it pays from a vault. They can only have added to the gain.
  const others = gain ? (await readTransactions(client, block)).filter((other) => other.hash !== hash) : [];
  return others.some((other) => other.to?.toLowerCase() === account) ? undefined : gain;
}

/** An ERC-4337 account with no paymaster pays its fee in advance, and what is left over stays on deposit. */
async function paidToEntryPoint(
  client: EvmClient,
  account: Address,
  block: number,
  { logs }: Receipt,
): Promise<bigint> {
  const operations = operationsOf(account, logs).filter(({ fee }) => fee);
  if (!operations.length) return 0n;
  const deposited = await gainOver(client, operations[0]!.entryPoint!, account, block);
  return operations.reduce((sum, { fee }) => sum + fee!, deposited);
}

async function byTrace(
  client: EvmClient,
  { account, to, data }: Call,
  { hash }: Transaction,
): Promise<bigint | undefined> {
  const root = await readTrace(client, hash);
  const isReturn = (frame: Frame): boolean =>
    frame.from?.toLowerCase() === account && frame.to?.toLowerCase() === to && !!frame.input?.startsWith(data);
  const call = root && framesOf(root).find(isReturn);
  // A delegate call repeats its caller's value, and moves none.
  const payments =
    call &&
    framesOf(call).filter((frame) => frame.to?.toLowerCase() === account && !/^(DELEGATE|CALLCODE)/.test(frame.type));
  return payments?.reduce((sum, { value }) => sum + BigInt(value ?? 0), 0n);
}

/** `undefined`: the node does not trace. */
export async function readTrace(client: EvmClient, hash: Hash, withLog = false): Promise<Frame | undefined> {
  const options = { tracer: "callTracer", ...(withLog && { tracerConfig: { withLog } }) };
  try {
    return await requestKnown(client, "debug_traceTransaction", hash, options);
  } catch (error) {
    const text = parseRpcError(error).text.replace(/debug_\w+/, "");
    const isLagging = /transaction (\w+ )?not found|unknown transaction/i.test(text);
    if (isDeclined(error) && !isLagging) return undefined;
    throw error;
  }
}

/** A frame and all beneath it that was not reverted. */
export function framesOf(frame: Frame): Frame[] {
  return frame.error ? [] : [frame, ...(frame.calls ?? []).flatMap(framesOf)];
}

/** From the token's own logs. `undefined`: they cannot be trusted to say. */
async function paidInToken(
  client: EvmClient,
  { account, payout }: Call,
  { block, blockHash, isDirect }: Transaction,
  token: Address,
  logs: readonly RpcLog[],
): Promise<bigint | undefined> {
  const { received, net } = flowOf(account, token, logs);
  const expected = BigInt(payout ?? 0);
  // A smart account may pay its fee in the same token, or do more than this return.
  if (expected && (net === expected || (!isDirect && received === expected))) return expected;
  if (net < 0n || (!isDirect && (net !== received || net > expected))) return undefined;

  // A surprise stands only if this token's logs account for the whole block's change in the balance.
  const [all, gain] = await Promise.all([
    request<RpcLog[]>(client, "eth_getLogs", { address: token, blockHash }),
    gainOver(client, token, account, block),
  ]);
  if (flowOf(account, token, all).net === gain) return net;
  // A token that logs nothing, and a gain of just what was measured.
  return !all.length && expected && gain === expected ? gain : undefined;
}

async function gainOver(client: EvmClient, token: Address, holder: Address, block: number): Promise<bigint> {
  const [before, after] = await Promise.all(
    [block - 1, block].map((at) => readBalance(client, token, holder, toHex(at))),
  );
  return after! - before!;
}

function flowOf(account: Address, token: Address, logs: readonly RpcLog[]): { received: bigint; net: bigint } {
  const movements = movementsIn(logs).filter((movement) => movement.token === token);
  const received = totalOf(movements.filter(({ to }) => to === account));
  return { received, net: received - totalOf(movements.filter(({ from }) => from === account)) };
}
