import { type Chain, type Hash, isHash, toHex, type WalletClient, withTimeout } from "viem";
import type { BundlerClient } from "viem/account-abstraction";
import { addChain } from "viem/actions";
import { classifyWalletError } from "../../wallet-errors.js";

// All that is asked of a wallet, bar the prompt to sign.

/** A viem wallet client, or a bundler client that has a smart account. */
export type EvmWallet = WalletClient | BundlerClient;

/** What a wallet can do on one chain, by EIP-5792. */
export interface Capabilities {
  isAtomic: boolean;
  takesPaymaster: boolean;
}

/** How the calls ended, by the wallet's word. */
export interface CallsStatus {
  word: "succeeded" | "failed" | "dropped";
  hash?: Hash;
}

// Some wallets never answer a method that they do not know.
const ANSWER_WITHIN = 3_000;
const SWITCH = { pollEvery: 100, afterAnswer: 3_000, withNoAnswer: 300_000 };
// By the hundreds of the status code.
const STATUS_WORDS: Record<number, CallsStatus["word"]> = { 2: "succeeded", 4: "dropped", 5: "failed", 6: "failed" };

/** Asks once. viem would repeat a request after an unknown error, and with it the prompt. */
export function askWallet<Result>(wallet: EvmWallet, method: string, ...params: unknown[]): Promise<Result> {
  return (wallet as WalletClient).request({ method, params } as never, { retryCount: 0 }) as Promise<Result>;
}

/** For an answer that helps, but must hold nothing up. */
export function briefly<Result>(answer: Promise<Result>, timeout = ANSWER_WITHIN): Promise<Result | undefined> {
  return withTimeout(() => answer, { timeout }).catch(() => undefined);
}

/** Whether someone picks the account in a wallet of their own, as against a key or a node that the host named. */
export function hasOwnSelection({ account, transport }: EvmWallet): boolean {
  return !account || (account.type === "json-rpc" && transport.type === "custom");
}

/** The account that would sign now: the client's own or the one `wanted` while the wallet offers it, else its first. */
export async function readAccount(wallet: EvmWallet, wanted?: string): Promise<string | null> {
  const own = wallet.account?.address.toLowerCase();
  if (!hasOwnSelection(wallet)) return own!;
  const offered = (await askWallet<string[]>(wallet, "eth_accounts")).map((account) => account.toLowerCase());
  return offered.find((account) => account === (own ?? wanted)) ?? offered[0] ?? null;
}

export async function isOnChain(wallet: EvmWallet, { id }: Chain): Promise<boolean> {
  // A smart account signs for the chain that its client was made with.
  const own = wallet.type === "bundlerClient" ? wallet.chain?.id : undefined;
  return (own ?? parseChainId(await askWallet(wallet, "eth_chainId"))) === id;
}

/** Wallets give it in hex, in decimal, as a number or as "eip155:1". */
function parseChainId(value: unknown): number {
  return Number(String(value).split(":").at(-1));
}

/** Asks the wallet to move to the chain. Its answer may come early or never, so the chain that it is on decides. */
export async function switchChain(wallet: EvmWallet, chain: Chain): Promise<void> {
  const started = performance.now();
  let deadline = started + SWITCH.withNoAnswer;
  let failure: { cause: unknown } | undefined;
  askToSwitch(wallet, chain).then(
    () => (deadline = performance.now() + SWITCH.afterAnswer),
    (cause: unknown) => (failure = { cause }),
  );
  do {
    const pause = SWITCH.pollEvery + Math.min((performance.now() - started) / 10, 1_000);
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (await briefly(isOnChain(wallet, chain))) return;
    if (failure) throw failure.cause;
  } while (performance.now() < deadline);
}

async function askToSwitch(wallet: EvmWallet, chain: Chain): Promise<void> {
  const move = (): Promise<void> => askWallet(wallet, "wallet_switchEthereumChain", { chainId: toHex(chain.id) });
  try {
    await move();
  } catch (error) {
    // A wallet that lacks the chain may say so under any code, and in any language.
    const kind = classifyWalletError(error);
    if (kind === "declined" || kind === "busy") throw error;
    await addChain(wallet as WalletClient, { chain });
    // Some wallets switch as they add.
    if (!(await isOnChain(wallet, chain))) await move();
  }
}

export async function readCapabilities(wallet: EvmWallet, account: string, chainId: number): Promise<Capabilities> {
  type Offered = Record<string, { supported?: boolean; status?: string } | undefined>;
  const answer = await briefly(
    askWallet<Record<string, Offered>>(wallet, "wallet_getCapabilities", account, [toHex(chainId)]),
  );
  const offeredOn = (id: number): Offered | undefined =>
    Object.entries(answer ?? {}).find(([key]) => parseChainId(key) === id)?.[1];
  const { atomic, atomicBatch, paymasterService } = { ...offeredOn(0), ...offeredOn(chainId) };
  return {
    // Not `ready`: that wallet would first give the account code, and the dry run was of the account without it.
    isAtomic: atomic?.status === "supported" || !!atomicBatch?.supported,
    takesPaymaster: !!paymasterService?.supported,
  };
}

/** Nothing while the calls are pending, or if the wallet cannot say. */
export async function readCallsStatus(wallet: EvmWallet, id: string): Promise<CallsStatus | undefined> {
  type Answer = { status?: number | string; receipts?: { transactionHash: Hash }[] };
  const { status, receipts } = (await briefly(askWallet<Answer>(wallet, "wallet_getCallsStatus", id))) ?? {};
  // The draft standard's CONFIRMED says only that they were mined, which the search finds out by itself.
  const word = STATUS_WORDS[Math.floor(Number(status) / 100)];
  return word && { word, hash: receipts?.map(({ transactionHash }) => transactionHash).findLast(isHash) };
}
