import { request } from "../rpc/request.js";
import type { EvmWallet } from "./wallet.js";

export function watchAccount(wallet: EvmWallet, onChange: (account: string | null) => void): () => void {
  const watch = new AbortController();
  const { signal } = watch;
  if (wallet.account) onChange(wallet.account.address);
  const first =
    wallet.account ??
    request<string[]>(wallet, "eth_accounts")
      .catch(() => [])
      .then(([account]) => signal.aborted || onChange(account ?? null));
  // Without it a change goes unnoticed only until `send`, which asks again.
  Promise.all([import("./follow-account.js"), first]).then(
    ([{ followAccount }]) => followAccount(wallet, onChange, signal),
    () => {},
  );
  return () => watch.abort();
}
