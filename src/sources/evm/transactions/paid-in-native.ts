import type { Address, Hex, RpcTransactionReceipt } from "viem";
import { NATIVE } from "../rpc/address.js";
import { parseRpcError, type EvmClient, isDeclined } from "../rpc/request.js";
import { readNonce, readTransactions, requestKnown } from "./past-blocks.js";
import { lower } from "./movements.js";
import { gainOver } from "./paid-in-token.js";
import type { Mined, Ticket } from "./ticket.js";

/** OP-stack chains and Scroll charge for data on top of gas. */
type Receipt = RpcTransactionReceipt & { l1Fee?: Hex | null };

interface Frame {
  type: string;
  from: Address;
  to?: Address;
  input?: Hex;
  value?: Hex;
  error?: string;
  calls?: Frame[];
}

/** What the return paid in the chain's own currency, which leaves no log. `undefined`: this node cannot prove it. */
export async function paidInNative(
  client: EvmClient,
  ticket: Ticket,
  mined: Mined,
  receipt: Receipt,
): Promise<bigint | undefined> {
  // Few nodes trace, but for a smart account balances say less.
  const ways = mined.isDirect ? [byBalances, byTrace] : [byTrace, byBalances];
  const errors: unknown[] = [];
  for (const way of ways) {
    const paid = await way(client, ticket, mined, receipt).catch((error: unknown) => void errors.push(error));
    if (paid !== undefined) return paid;
  }
  if (errors.length) throw errors[0];
  return undefined;
}

/** A balance moves with the whole block, so the account's gain counts only where something else bears it out. */
async function byBalances(
  client: EvmClient,
  { account, to, payout }: Ticket,
  { block, hash, isDirect }: Mined,
  { from, gasUsed, effectiveGasPrice, l1Fee }: Receipt,
): Promise<bigint | undefined> {
  const [change, contractChange, before, after] = await Promise.all([
    gainOver(client, NATIVE, account, block),
    gainOver(client, NATIVE, to, block),
    readNonce(client, account, block - 1),
    readNonce(client, account, block),
  ]);
  const isSender = lower(from) === account;
  const gain = change + (isSender ? BigInt(gasUsed) * BigInt(effectiveGasPrice ?? 0) + BigInt(l1Fee ?? 0) : 0n);
  const expected = BigInt(payout ?? 0);
  const hasSentMore = after - before > Number(isSender);
  if (hasSentMore || gain < 0n) return undefined;
  if (gain === -contractChange) return isDirect || gain <= expected ? gain : undefined;
  if (!isDirect || (gain && gain !== expected)) return undefined;

  // Others used the contract in this block, or it pays from a vault. They can only have added to the gain.
  const others = gain ? (await readTransactions(client, block)).filter((other) => other.hash !== hash) : [];
  return others.some((other) => other.to?.toLowerCase() === account) ? undefined : gain;
}

async function byTrace(client: EvmClient, { account, to, data }: Ticket, { hash }: Mined): Promise<bigint | undefined> {
  let root: Frame;
  try {
    root = await requestKnown(client, "debug_traceTransaction", hash, { tracer: "callTracer" });
  } catch (error) {
    const isLagging = /transaction (\w+ )?not found|unknown transaction/i.test(
      parseRpcError(error).text.replace(/debug_\w+/, ""),
    );
    if (isDeclined(error) && !isLagging) return undefined;
    throw error;
  }
  const isReturn = (frame: Frame): boolean =>
    frame.from?.toLowerCase() === account && frame.to?.toLowerCase() === to && !!frame.input?.startsWith(data);
  const call = framesOf(root).find(isReturn);
  // A delegate call repeats its caller's value, and moves none.
  const payments =
    call &&
    framesOf(call).filter((frame) => frame.to?.toLowerCase() === account && !/^(DELEGATE|CALLCODE)/.test(frame.type));
  return payments?.reduce((sum, { value }) => sum + BigInt(value ?? 0), 0n);
}

/** A frame and all beneath it that was not reverted. */
function framesOf(frame: Frame): Frame[] {
  return frame.error ? [] : [frame, ...(frame.calls ?? []).flatMap(framesOf)];
}
