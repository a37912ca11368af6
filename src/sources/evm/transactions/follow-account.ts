import type { EIP1193Events } from "viem";
import { type EvmWallet, hasOwnSelection, readAccount } from "./wallet.js";

type Emitter = Partial<EIP1193Events> | undefined;

const ANNOUNCE = "eip6963:announceProvider";

/**
 * viem's `custom` transport hides its provider's events. So any wallet on the page that reports a change, and the
 * page regaining focus, are taken as a hint to ask this wallet again.
 */
export function followAccount(
  wallet: EvmWallet,
  onChange: (account: string | null) => void,
  signal: AbortSignal,
): void {
  if (signal.aborted || !hasOwnSelection(wallet)) return;

  let turn = 0;
  const ask = (): void => {
    const own = ++turn;
    readAccount(wallet).then(
      (account) => own === turn && !signal.aborted && onChange(account),
      // A failure says nothing of the account.
      () => {},
    );
  };
  const emitters = new Set<Emitter>();
  const listenTo = (emitter: Emitter): void => {
    if (!emitters.has(emitter)) emitter?.on?.("accountsChanged", ask);
    emitters.add(emitter);
  };
  const onAnnounce = (event: Event): void => listenTo((event as CustomEvent).detail?.provider);

  const page = typeof window === "undefined" ? undefined : (window as Window & { ethereum?: Emitter });
  listenTo(wallet.transport as Emitter);
  listenTo(page?.ethereum);
  page?.addEventListener("focus", ask);
  page?.addEventListener(ANNOUNCE, onAnnounce);
  page?.dispatchEvent(new Event("eip6963:requestProvider"));
  signal.addEventListener("abort", () => {
    for (const emitter of emitters) emitter?.removeListener?.("accountsChanged", ask);
    page?.removeEventListener("focus", ask);
    page?.removeEventListener(ANNOUNCE, onAnnounce);
  });
  // It may have changed while this file was loading.
  if (!wallet.account) ask();
}
