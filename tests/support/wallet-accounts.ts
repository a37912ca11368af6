import { randomBytes } from "node:crypto";
import { type Address, encodeFunctionData, toHex } from "viem";
import type { TestChain, TestContract } from "./evm";
import { broadcast } from "./wallet";

export const randomHash = () => toHex(randomBytes(32));

/** Someone else sends a smart account's call, and pays for it. */
export function relay(
  evm: TestChain,
  { address, abi }: TestContract,
  functionName: string,
  args: unknown[],
  from: Address = evm.other,
  tip = 1n,
) {
  return broadcast(evm, {
    from,
    to: address,
    data: encodeFunctionData({ abi, functionName, args }),
    gas: 900_000n,
    tip,
  });
}

/** Has a smart account call a contract. Mined before it resolves. */
export function callAs(
  account: TestContract,
  { address, abi }: TestContract,
  functionName: string,
  args: unknown[] = [],
  value = 0n,
) {
  return account.write("execute", [address, value, encodeFunctionData({ abi, functionName, args })], { value });
}

export function operation(account: TestContract, { to, data }, id = randomHash()) {
  return { id, sender: account.address, target: to, data };
}

/** Makes the wallet speak EIP-5792. Returns what it will say of each id, for the test to fill in. */
export function speakCalls(wallet, capabilities: object = { atomic: { status: "supported" } }) {
  const statuses = {};
  wallet.methods.wallet_getCapabilities = () => ({ [toHex(wallet.chainId)]: capabilities });
  wallet.methods.wallet_getCallsStatus = (id) => statuses[id] ?? { status: 100 };
  return statuses;
}
