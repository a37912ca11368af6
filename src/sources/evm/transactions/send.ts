import {
  type Chain as ChainDefinition,
  getAddress,
  type Hash,
  isHash,
  keccak256,
  type LocalAccount,
  toHex,
  type WalletClient,
} from "viem";
import type { BundlerClient, SmartAccount } from "viem/account-abstraction";
import type { RefundSending } from "../../../state/source.js";
import type { RefundCall } from "../../../state/types.js";
import { classifyWalletError, failedAtPrompt, failedBeforePrompt } from "../../wallet-errors.js";
import type { ChainFinder } from "../chain.js";
import { type Payload, stepsOf } from "../dry-run/payload.js";
import type { EvmPaymaster, EvmSourceOptions } from "../options.js";
import { ifOffered, lower } from "../rpc/call.js";
import { readFirstBlock, readHead, readNonce } from "./blocks.js";
import { explorerUrlOf } from "./check.js";
import { lookUp } from "./find-transaction.js";
import { explainFailure } from "./outcome.js";
import { immediateSteps, readTicket, type Ticket, writeTicket } from "./ticket.js";
import {
  askWallet,
  briefly,
  type EvmWallet,
  hasOwnSelection,
  isOnChain,
  readAccount,
  readCapabilities,
  switchChain,
} from "./wallet.js";

type Submission = Pick<Ticket, "hash" | "callsId" | "nonce" | "entryPoint" | "sentSteps">;
type Call = Pick<Ticket, "to" | "data">;

const LOOK_UP_FOR = 1_000;

/** The call never left: nothing had been signed. */
class UnsignedError extends Error {
  override name = "UnsignedError";
}

/** Notes where the chain and the account stand, so that the call can be found even if the wallet is never heard. */
export async function intend(chainOf: ChainFinder, call: RefundCall): Promise<string> {
  const payload = call.payload as Payload;
  const { client } = chainOf(payload.chainId);
  const [block, nonce, waiting = 0] = await Promise.all([
    readHead(client),
    readNonce(client, payload.account, "latest"),
    ifOffered(readNonce(client, payload.account, "pending")),
  ]);
  const firstBlock = await readFirstBlock(client, block);
  const firstNonce = Math.max(nonce, waiting);
  return writeTicket({ ...payload, version: 2, start: { block, nonce }, firstNonce, firstBlock });
}

/** Asks the wallet once: for the first step or, where it can make them as one, for all that can follow at once. */
export async function send(
  chainOf: ChainFinder,
  call: RefundCall & { ticket: string },
  wallet: EvmWallet,
  paymasters?: EvmSourceOptions["paymasters"],
): Promise<RefundSending> {
  const ticket = readTicket(call.ticket);
  const chain = chainOf(ticket.chainId);
  const definition = chain.client.chain!;

  // Until the call is handed over, any failure is certain.
  let isSwitching = false;
  let batch: Batch | undefined;
  try {
    if (!(await isOnChain(wallet, definition))) {
      isSwitching = true;
      await switchChain(wallet, definition);
      isSwitching = false;
    }
    batch = await batchFor(wallet, ticket, paymasters?.[chain.id]);
    // Last of all, since either can change while the wallet is being asked the above.
    const [isThere, account] = await Promise.all([isOnChain(wallet, definition), readAccount(wallet, ticket.account)]);
    if (!isThere || account !== ticket.account) return { unsent: isThere ? "wrong-account" : "wrong-chain" };
  } catch (cause) {
    if (isSwitching) return failedBeforePrompt(cause, "wrong-chain");
    // A key in the page talks to a node, not to a wallet.
    return failedBeforePrompt(cause, hasOwnSelection(wallet) ? "wallet-failed" : "no-connection");
  }

  try {
    Object.assign(ticket, { sentSteps: 1 }, await submit(wallet, definition, ticket, batch), { sentAt: Date.now() });
  } catch (cause) {
    if (cause instanceof UnsignedError && !classifyWalletError(cause)) return { unsent: "no-connection", cause };
    return failedAtPrompt(cause, () => explainFailure(chain, ticket).catch(() => "unknown" as const));
  }
  // Now, since the page may close before the first check, and a replaced transaction is soon forgotten.
  await briefly(lookUp(chain.client, ticket), LOOK_UP_FOR);
  const { hash, callsId, isShown } = ticket;
  // Named at once, so that the search for an earlier try passes over it.
  const sent = { ticket: writeTicket(ticket), transaction: hash ?? callsId };
  return { ...sent, explorerUrl: explorerUrlOf(chain, isShown ? hash : undefined) };
}

interface Batch {
  calls: object[];
}

/** The `wallet_sendCalls` request (EIP-5792), if the account is a smart one or its fee can be sponsored. */
async function batchFor(wallet: EvmWallet, ticket: Ticket, paymaster?: EvmPaymaster): Promise<Batch | undefined> {
  if (wallet.account && wallet.account.type !== "json-rpc") return undefined;
  // Safe compares it with its own spelling, letter for letter.
  const from = getAddress(ticket.account);
  const { isAtomic, takesPaymaster } = await readCapabilities(wallet, from, ticket.chainId);
  const isSponsored = paymaster && takesPaymaster;
  if (!isAtomic && !isSponsored) return undefined;
  const calls = callsOf(ticket).slice(0, isAtomic ? undefined : 1);
  const request = { version: "2.0.0", chainId: toHex(ticket.chainId), from, atomicRequired: calls.length > 1 };
  return {
    ...request,
    calls: calls.map((call) => ({ ...call, value: "0x0" })),
    ...(isSponsored && { capabilities: { paymasterService: { ...paymaster, optional: true } } }),
  };
}

function callsOf(ticket: Ticket): Call[] {
  return immediateSteps(ticket).map(({ to, data }) => ({ to, data }));
}

/** With no gas limit unless an estimate would fall short: the wallet knows best, and some chains charge for padding. */
async function submit(given: EvmWallet, chain: ChainDefinition, ticket: Ticket, batch?: Batch): Promise<Submission> {
  const calls = callsOf(ticket);
  if (given.type === "bundlerClient") return sendUserOperation(given as BundlerClient, calls);

  const wallet = given as WalletClient;
  const { account } = wallet;
  // For a Safe it would be the limit of the call within, and so change how that fails.
  const gas = !batch && ticket.gas && stepsOf(ticket)[0]!.action === "return" ? BigInt(ticket.gas) : undefined;
  const call = { ...calls[0]!, chain };
  if (account?.type === "local") return signAndBroadcast(wallet, account, { ...call, gas });
  if (account?.type === "smart") return { hash: parseHash(await wallet.sendTransaction({ ...call, account })) };

  if (batch) {
    try {
      const answer = await askWallet<string | { id: string }>(wallet, "wallet_sendCalls", batch);
      return { callsId: typeof answer === "string" ? answer : answer.id, sentSteps: batch.calls.length };
    } catch (error) {
      if (classifyWalletError(error) !== "unsupported") throw error;
    }
  }
  // Not viem's `sendTransaction`, which after some errors asks a second time under another method's name.
  const transaction = {
    ...calls[0],
    from: getAddress(ticket.account),
    chainId: toHex(chain.id),
    ...(gas && { gas: toHex(gas) }),
  };
  return { hash: parseHash(await askWallet(wallet, "eth_sendTransaction", transaction)) };
}

/** With the key at hand, the hash and the nonce are known even if the node's answer is lost. */
async function signAndBroadcast(
  wallet: WalletClient,
  account: LocalAccount,
  call: Call & { chain: ChainDefinition; gas?: bigint },
): Promise<Submission> {
  let signed: Submission | undefined;
  const signTransaction: LocalAccount["signTransaction"] = async (transaction, options) => {
    const bytes = await account.signTransaction(transaction, options);
    signed = { hash: keccak256(bytes), nonce: transaction.nonce };
    return bytes;
  };
  try {
    const hash = await wallet.sendTransaction({ ...call, account: { ...account, signTransaction } });
    return { ...signed, hash: parseHash(hash) };
  } catch (cause) {
    if (!signed) throw new UnsignedError("The transaction could not be prepared.", { cause });
    if (classifyWalletError(cause)) throw cause;
    return signed;
  }
}

/** The entry point's report names the operation, so the bundler is asked nothing more. */
async function sendUserOperation(client: BundlerClient, calls: Call[]): Promise<Submission> {
  const account = client.account!;
  let isSigned = false;
  const signUserOperation: SmartAccount["signUserOperation"] = async (operation) => {
    const signature = await account.signUserOperation(operation);
    isSigned = true;
    return signature;
  };
  try {
    const hash = await client.sendUserOperation({ account: { ...account, signUserOperation }, calls });
    return { hash: parseHash(hash), entryPoint: lower(account.entryPoint.address), sentSteps: calls.length };
  } catch (cause) {
    throw isSigned ? cause : new UnsignedError("The user operation could not be prepared.", { cause });
  }
}

function parseHash(answer: unknown): Hash {
  if (typeof answer === "string" && isHash(answer)) return answer.toLowerCase() as Hash;
  throw new TypeError("The wallet's answer is not a transaction hash.");
}
