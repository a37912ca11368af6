import { type Chain, type Hash, isHash, keccak256, type LocalAccount, toHex, type WalletClient } from "viem";
import type { Ticket } from "./ticket.js";
import { classifyWalletError } from "./wallet-errors.js";
import { askWallet } from "./wallet.js";

export type Submission = Pick<Ticket, "hash" | "callsId" | "nonce">;

/** The call never left: nothing had been signed. */
export class UnsignedError extends Error {
  override name = "UnsignedError";
}

/** Hands the call to the wallet, once, with no gas limit: the wallet knows best, and some chains charge for padding. */
export async function submit(wallet: WalletClient, chain: Chain, ticket: Ticket, calls?: object): Promise<Submission> {
  const { account } = wallet;
  const { to, data } = ticket;
  if (account?.type === "local") return signAndBroadcast(wallet, account, { chain, to, data });
  if (account?.type === "smart") return { hash: checked(await wallet.sendTransaction({ account, chain, to, data })) };

  if (calls) {
    try {
      const answer = await askWallet<string | { id: string }>(wallet, "wallet_sendCalls", calls);
      return { callsId: typeof answer === "string" ? answer : answer.id };
    } catch (error) {
      if (classifyWalletError(error) !== "unsupported") throw error;
    }
  }
  // Not viem's `sendTransaction`, which after some errors asks a second time under another method's name.
  const transaction = { from: ticket.account, to, data, chainId: toHex(chain.id) };
  return { hash: checked(await askWallet(wallet, "eth_sendTransaction", transaction)) };
}

/** With the key at hand, the hash and the nonce are known even if the node's answer is lost. */
async function signAndBroadcast(
  wallet: WalletClient,
  account: LocalAccount,
  call: Pick<Ticket, "to" | "data"> & { chain: Chain },
): Promise<Submission> {
  let signed: Submission | undefined;
  const signTransaction: LocalAccount["signTransaction"] = async (transaction, options) => {
    const bytes = await account.signTransaction(transaction, options);
    signed = { hash: keccak256(bytes), nonce: transaction.nonce };
    return bytes;
  };
  try {
    const hash = await wallet.sendTransaction({ ...call, account: { ...account, signTransaction } });
    return { ...signed, hash: checked(hash) };
  } catch (cause) {
    if (!signed) throw new UnsignedError("The transaction could not be prepared.", { cause });
    if (classifyWalletError(cause)) throw cause;
    return signed;
  }
}

function checked(answer: unknown): Hash {
  if (typeof answer === "string" && isHash(answer)) return answer.toLowerCase() as Hash;
  throw new TypeError("The wallet's answer is not a transaction hash.");
}
