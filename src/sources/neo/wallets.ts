import { NETWORK_NAMES, SCOPE } from "./chain.js";
import { toBase64 } from "./encoding.js";
import { type Argument, argumentsOf, type Invocation } from "./invocation.js";

interface Signer {
  account: string;
  scopes: typeof SCOPE;
}

interface Emitter {
  on(event: string, listener: () => void): unknown;
  removeListener(event: string, listener: () => void): unknown;
}

/** The part of a NEP-21 provider that is used. */
export interface Nep21Wallet extends Emitter {
  network: number;
  connected?: boolean;
  getAccounts(): Promise<{ address: string }[]>;
  invoke(invocations: { hash: string; operation: string; args: Argument[] }[], signers: Signer[]): Promise<string>;
}

/** A `Neo3Invoker`. The interface has no account or network, so they are read where its two main makers keep them. */
export interface Neo3InvokerWallet {
  invokeFunction(request: {
    invocations: { scriptHash: string; operation: string; args: Argument[] }[];
    signers: Signer[];
  }): Promise<string>;
  /** WalletConnect SDK. */
  getAccountAddress?(): string | null;
  getChainId?(): string | null;
  emitter?: Emitter;
  /** `NeonInvoker`. */
  options?: { networkMagic?: number; account?: { address: string } | { address: string }[] };
}

export type NeoWallet = Nep21Wallet | Neo3InvokerWallet;

/** The wallet's addresses, its present one first, or `undefined` if it has no way to say. It never prompts. */
export async function accountsOf(wallet: NeoWallet): Promise<string[] | undefined> {
  if ("getAccounts" in wallet) {
    return wallet.connected === false ? [] : (await wallet.getAccounts()).map(({ address }) => address);
  }
  if (wallet.getAccountAddress) return [wallet.getAccountAddress() ?? []].flat();
  return wallet.options?.account && [wallet.options.account].flat().map(({ address }) => address);
}

export function isOnOtherNetwork(wallet: NeoWallet, chainId: number): boolean {
  if ("getAccounts" in wallet) return wallet.network !== chainId;
  const name = wallet.getChainId?.();
  if (name) return name !== `neo3:${NETWORK_NAMES[chainId] ?? "private"}`;
  return (wallet.options?.networkMagic ?? chainId) !== chainId;
}

export function sign(wallet: NeoWallet, invocation: Invocation): Promise<string> {
  const { contract, account } = invocation;
  const signers: Signer[] = [{ account, scopes: SCOPE }];
  const args = argumentsOf(invocation);
  if (!("getAccounts" in wallet)) {
    return wallet.invokeFunction({ invocations: [{ scriptHash: contract, operation: "refund", args }], signers });
  }
  // NEP-21 takes bytes in base64, and Neo3Invoker in hex.
  for (const arg of args) if (arg.type === "ByteArray") arg.value = toBase64(arg.value);
  return wallet.invoke([{ hash: contract, operation: "refund", args }], signers);
}

export function watchAccount(wallet: NeoWallet, onChange: (account: string | null) => void): () => void {
  // Only the newest question may be answered, and none once stopped.
  let turn = 0;
  const report = async (): Promise<void> => {
    const own = ++turn;
    const accounts = await accountsOf(wallet).catch(() => undefined);
    if (own === turn) onChange(accounts?.[0] ?? null);
  };
  const [emitter, event] = "getAccounts" in wallet ? [wallet, "accountchanged"] : [wallet.emitter, "session"];
  emitter?.on(event, report);
  void report();
  return () => {
    turn++;
    emitter?.removeListener(event, report);
  };
}
