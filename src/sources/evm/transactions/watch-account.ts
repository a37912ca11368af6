import type { WalletClient } from "viem";
import { request } from "../rpc.js";

export function watchAccount(wallet: WalletClient, onChange: (account: string | null) => void): () => void {
  let isWatching = true;
  if (wallet.account) onChange(wallet.account.address);
  else {
    void request<string[]>(wallet, "eth_accounts")
      .catch(() => [])
      .then(([account]) => isWatching && onChange(account ?? null));
  }
  return () => {
    isWatching = false;
  };
}
