import type { WalletClient } from "viem";

/** Asks once. viem would repeat a request after an unknown error, and with it the prompt. */
export function askWallet<Result>(wallet: WalletClient, method: string, ...params: unknown[]): Promise<Result> {
  return wallet.request({ method, params } as never, { retryCount: 0 }) as Promise<Result>;
}

/** Whether someone picks the account in a wallet of their own, as against a key or a node that the host named. */
export function hasOwnSelection({ account, transport }: WalletClient): boolean {
  return !account || (account.type === "json-rpc" && transport.type === "custom");
}

/** The account that would sign now: the client's own, or else the one `wanted`, for as long as the wallet offers it, or else the wallet's first. */
export async function readAccount(wallet: WalletClient, wanted?: string): Promise<string | null> {
  const own = wallet.account?.address.toLowerCase();
  if (!hasOwnSelection(wallet)) return own!;
  const offered = (await askWallet<string[]>(wallet, "eth_accounts")).map((account) => account.toLowerCase());
  return offered.find((account) => account === (own ?? wanted)) ?? offered[0] ?? null;
}
