import { createRequire } from "node:module";
import type { TestChain, TestContract } from "../../support/evm";

/** Deploys the bytecode that a package publishes. */
export async function deployPublished(evm: TestChain, path: string, args: unknown[] = []): Promise<TestContract> {
  const { abi, bytecode } = createRequire(import.meta.url)(path);
  const { contractAddress } = await evm.mined(await evm.wallet(evm.seller).deployContract({ abi, bytecode, args }));
  return evm.at(abi, contractAddress!);
}
