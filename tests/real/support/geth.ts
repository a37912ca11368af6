import { keccak256, toHex } from "viem";
import { privateKeyToAccount } from "viem/accounts";
import { afterAll, beforeAll, vi } from "vitest";
import { startGeth } from "../../../scripts/geth.mjs";
import { startChain, type TestChain } from "../../support/evm";

export const FORKS = [
  { fork: "before Amsterdam", isAmsterdam: false },
  { fork: "after Amsterdam", isAmsterdam: true },
];

export const keyOf = (name: string) => privateKeyToAccount(keccak256(toHex(name)));

/** One geth for the enclosing suite, with the helpers that anvil has. The object is filled in before the first test. */
export function gethForSuite(isAmsterdam: boolean): TestChain {
  const evm = {} as TestChain;

  // geth has no way to skip ahead, but it mines each transaction at once, and a second or more after the last.
  async function mine(blocks = 1): Promise<void> {
    for (let mined = 0; mined < blocks; mined++) {
      await evm.mined(await evm.wallet(evm.other).sendTransaction({ to: evm.other }));
    }
  }

  beforeAll(async () => {
    const signers = ["seller", "buyer", "other"].map(keyOf);
    const node = await startGeth({ accounts: signers.map(({ address }) => address), isAmsterdam });
    Object.assign(evm, await startChain({ chainId: 1337, node, signers }), { mine, travel: mine });
    // It shows no receipt until it has indexed a block, and its indexer can miss the first.
    const mineAndRead = async () => {
      const hash = await evm.wallet(evm.other).sendTransaction({ to: evm.other });
      await vi.waitFor(() => evm.client.getTransactionReceipt({ hash }), { timeout: 2_000 });
    };
    await vi.waitFor(mineAndRead, { timeout: 60_000 });
  });
  afterAll(() => evm.stop());
  return evm;
}
