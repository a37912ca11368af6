import { type Hash, type RpcBlock, type RpcTransactionReceipt, toHex } from "viem";
import type { RefundProgress } from "../../../state/source.js";
import type { RefundAmount, RefundReason } from "../../../state/types.js";
import { NATIVE } from "../address.js";
import { readBalance } from "../calldata.js";
import type { Chain, ChainFinder } from "../chain.js";
import { prepare } from "../dry-run/prepare.js";
import { wentBack } from "../payload.js";
import { ifOffered, request } from "../rpc.js";
import { readMoment } from "../time/clock.js";
import { explorerUrlOf } from "./explorer.js";
import { readTicket, type Ticket } from "./ticket.js";

const MOST_BLOCKS_SEARCHED = 50;

export async function check(chainOf: ChainFinder, text: string): Promise<RefundProgress> {
  const ticket = readTicket(text);
  const chain = chainOf(ticket.chainId);
  const hash = ticket.hash ?? (await findMined(chain, ticket));
  if (!hash) return { step: "signing" };
  const sent = { transaction: hash, explorerUrl: explorerUrlOf(chain, hash) };
  const receipt = await request<RpcTransactionReceipt | null>(chain.client, "eth_getTransactionReceipt", hash);
  if (!receipt) return { ...sent, step: "submitted" };

  // A reading's height is the EVM's block number, which on Arbitrum is far below a receipt's.
  const height = Math.min(Number(receipt.blockNumber), (await readMoment(chain.client, "latest")).number);
  const ending = { ...sent, height, final: true };
  if (!Number(receipt.status)) return { ...ending, step: "rejected", reason: await reasonOf(chain, ticket) };

  const paid = await ifOffered(paidBy(chain, ticket, receipt));
  if (paid && paid.value > 0n) return { ...ending, step: "completed", paid };
  const wasPaymentDue = paid && ticket.payout !== "0";
  const isKept = (await wentBack(chain.client, ticket, receipt.blockNumber)) === false;
  return wasPaymentDue || isKept
    ? { ...ending, step: "rejected", reason: "not-paid" }
    : { ...ending, step: "completed" };
}

/** For a wallet that answered after the page had gone. */
async function findMined({ client }: Chain, ticket: Ticket): Promise<Hash | undefined> {
  if (!(await wentBack(client, ticket, "latest"))) return undefined;
  for (let number = ticket.startBlock + 1; number <= ticket.startBlock + MOST_BLOCKS_SEARCHED; number++) {
    const block = await request<RpcBlock<"latest", true> | null>(client, "eth_getBlockByNumber", toHex(number), true);
    const found = block?.transactions.find(
      ({ from, to, input }) =>
        from.toLowerCase() === ticket.account && to?.toLowerCase() === ticket.to && input === ticket.data,
    );
    if (found || !block) return found?.hash;
  }
  return undefined;
}

/** The account's gain over the receipt's block, with the fee put back. */
async function paidBy(
  { client }: Chain,
  { account, currency }: Ticket,
  receipt: RpcTransactionReceipt,
): Promise<RefundAmount | undefined> {
  if (!currency) return undefined;
  const { token, ...money } = currency;
  const parent = toHex(BigInt(receipt.blockNumber) - 1n);
  const [before, after] = await Promise.all([
    readBalance(client, token, account, parent),
    readBalance(client, token, account, receipt.blockNumber),
  ]);
  const fee = token === NATIVE ? BigInt(receipt.gasUsed) * BigInt(receipt.effectiveGasPrice) : 0n;
  const value = after - before + fee;
  // Something else in the block spent from the account, so its gain says nothing.
  return value < 0n ? undefined : { value, ...money };
}

/** A receipt gives no reason, so the same lines are tried again. */
async function reasonOf(chain: Chain, { lines, account }: Ticket): Promise<RefundReason> {
  const asked = lines.map(({ quantity, ...item }) => ({
    item: { ...item, chainId: chain.id },
    quantity: quantity === undefined ? undefined : BigInt(quantity),
  }));
  return (await prepare(chain, asked, account)).refused[0]?.reason ?? "unknown";
}
