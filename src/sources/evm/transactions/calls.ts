import { type Hash, isHash, toHex, type WalletClient, withTimeout } from "viem";
import type { EvmPaymaster } from "../options.js";
import type { Ticket } from "./ticket.js";
import { askWallet } from "./wallet.js";

type Capabilities = Record<string, { supported?: boolean; status?: string } | undefined>;

export interface CallsStatus {
  word: "succeeded" | "failed" | "dropped";
  hashes: Hash[];
}

// Some wallets never answer a method that they do not know.
const PATIENCE = 3_000;
// By the hundreds of the status code.
const WORDS: Record<number, CallsStatus["word"]> = { 2: "succeeded", 4: "dropped", 5: "failed", 6: "failed" };

/** The `wallet_sendCalls` request (EIP-5792), if the account is a smart one or its fee can be sponsored. */
export async function callsRequest(
  wallet: WalletClient,
  ticket: Ticket,
  paymaster?: EvmPaymaster,
): Promise<object | undefined> {
  const { account, to, data } = ticket;
  const chainId = toHex(ticket.chainId);
  const byChain = await enquire<Record<string, Capabilities>>(wallet, "wallet_getCapabilities", account, [chainId]);
  const { atomic, atomicBatch, paymasterService } = { ...byChain?.["0x0"], ...byChain?.[chainId] };
  const isSponsored = paymaster && paymasterService?.supported;
  // Not `ready`: that wallet would ask to upgrade the account, which one call does not need.
  if (!isSponsored && atomic?.status !== "supported" && !atomicBatch?.supported) return undefined;
  return {
    version: "2.0.0",
    chainId,
    from: account,
    atomicRequired: false,
    calls: [{ to, data, value: "0x0" }],
    ...(isSponsored && { capabilities: { paymasterService: { ...paymaster, optional: true } } }),
  };
}

/** How the calls ended, by the wallet's word. Nothing while they are pending, or if it cannot say. */
export async function readCallsStatus(wallet: WalletClient, id: string): Promise<CallsStatus | undefined> {
  type Answer = { status?: number | string; receipts?: { transactionHash: Hash }[] };
  const { status, receipts } = (await enquire<Answer>(wallet, "wallet_getCallsStatus", id)) ?? {};
  // The draft standard's CONFIRMED says only that they were mined, which the search finds out by itself.
  const word = WORDS[Math.floor(Number(status) / 100)];
  return (
    word && {
      word,
      hashes: (receipts ?? [])
        .map(({ transactionHash }) => transactionHash)
        .filter(isHash)
        .slice(-1),
    }
  );
}

function enquire<Result>(wallet: WalletClient, method: string, ...params: unknown[]): Promise<Result | undefined> {
  return briefly(askWallet<Result>(wallet, method, ...params));
}

/** For an answer that helps, but must hold nothing up. */
export function briefly<Result>(answer: Promise<Result>, timeout = PATIENCE): Promise<Result | undefined> {
  return withTimeout(() => answer, { timeout }).catch(() => undefined);
}
