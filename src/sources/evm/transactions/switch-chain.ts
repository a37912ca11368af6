import { type Chain, toHex, type WalletClient } from "viem";
import { addChain } from "viem/actions";
import { classifyWalletError } from "./wallet-errors.js";
import { askWallet } from "./wallet.js";

export async function isOnChain(wallet: WalletClient, { id }: Chain): Promise<boolean> {
  return Number(await askWallet(wallet, "eth_chainId")) === id;
}

/** Asks the wallet to move to the chain, and to add it if need be. */
export async function switchChain(wallet: WalletClient, chain: Chain): Promise<void> {
  const move = (): Promise<void> => askWallet(wallet, "wallet_switchEthereumChain", { chainId: toHex(chain.id) });
  try {
    await move();
  } catch (error) {
    if (classifyWalletError(error) !== "wrong-chain") throw error;
    await addChain(wallet, { chain });
    // Some wallets switch as they add.
    if (!(await isOnChain(wallet, chain))) await move();
  }
}
