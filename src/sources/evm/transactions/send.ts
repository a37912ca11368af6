import type { Hex, WalletClient } from "viem";
import type { RefundSending } from "../../../state/source.js";
import type { RefundCall } from "../../../state/types.js";
import type { ChainFinder } from "../chain.js";
import type { Payload } from "../payload.js";
import { complaintOf, request } from "../rpc.js";
import { explorerUrlOf } from "./explorer.js";
import { readTicket, writeTicket } from "./ticket.js";

const USER_REJECTED = 4001;

export async function intend(chainOf: ChainFinder, call: RefundCall): Promise<string> {
  const payload = call.payload as Payload;
  const startBlock = Number(await request<Hex>(chainOf(payload.chainId).client, "eth_blockNumber"));
  return writeTicket({ ...payload, startBlock });
}

export async function send(
  chainOf: ChainFinder,
  call: RefundCall & { ticket: string },
  wallet: WalletClient,
): Promise<RefundSending> {
  const ticket = readTicket(call.ticket);
  const { chainId, account, to, data } = ticket;
  const chain = chainOf(chainId);
  if (wallet.account && wallet.account.address.toLowerCase() !== account) return { unsent: "wrong-account" };
  if ((await wallet.getChainId()) !== chainId) return { unsent: "wrong-chain" };

  try {
    const hash = await wallet.sendTransaction({
      account: wallet.account ?? account,
      chain: chain.client.chain,
      to,
      data,
    });
    return { ticket: writeTicket({ ...ticket, hash }), explorerUrl: explorerUrlOf(chain, hash) };
  } catch (cause) {
    const { code, text } = complaintOf(cause);
    if (code === USER_REJECTED) return "declined";
    if (/insufficient funds/i.test(text)) return { unsent: "no-gas", cause };
    throw cause;
  }
}
