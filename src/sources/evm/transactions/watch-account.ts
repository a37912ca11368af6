import { request } from "../rpc/request.js";
import type { EvmWallet } from "./wallet.js";

export function watchAccount(wallet: EvmWallet, onChange: (account: string | null) => void): () => void {
  const watch = new AbortController();
  const { signal } = watch;
  if (wallet.account) onChange(wallet.account.address);
  const first =
    wallet.account ??
    request<string[]>(wallet, "eth_accounts")
      .then(([account]) => account ?? null)
      // An answer that is no list fails here too, and must not leave the page waiting for an account.
      .catch(() => null)
      .then((account) => signal.aborted || onChange(account));
  // Without it a change goes unnoticed only until `send`, which asks again.
  Promise.all([import("./follow-account.js"), first]).then(
    ([{ followAccount }]) => followAccount(wallet, onChange, signal),
    () => {},
  );
  return () => watch.abort();
}
