import { type ChainContract, type Hex, serializeTransaction, size } from "viem";
import type { RefundAmount } from "../../../state/types.js";
import { nativeCurrency } from "../read/currency.js";
import { encodeCall } from "../rpc/calldata.js";
import type { DryRunContext } from "./context.js";
import type { Step } from "./payload.js";

/** Gives the network fee of these steps once their gas is known. It is left out, never understated. */
export async function feeRateFor(
  run: DryRunContext,
  steps: readonly Step[],
): Promise<(gas: bigint | undefined) => RefundAmount | undefined> {
  const [price, dataFees] = await Promise.all([run.gasPrice(), Promise.all(steps.map((step) => dataFeeOf(run, step)))]);
  return (gas) => {
    if (!gas || !price || !dataFees.every((fee) => fee !== undefined)) return undefined;
    return { value: dataFees.reduce((sum, fee) => sum + fee, gas * BigInt(price)), ...nativeCurrency(run.chain) };
  };
}

/** What an OP Stack chain charges beside gas, for posting the transaction to Ethereum. Nothing, if it will not say. */
async function dataFeeOf(run: DryRunContext, { to, data }: Step): Promise<bigint | undefined> {
  const { id, client } = run.chain;
  const oracle = client.chain!.contracts?.gasPriceOracle as ChainContract | undefined;
  if (!oracle) return 0n;
  const unsigned: Hex = serializeTransaction({ type: "eip1559", chainId: id, to, data });
  const result = await run.call({ to: oracle.address, data: encodeCall("getL1Fee(bytes)", [unsigned]) });
  return result.ok && size(result.data) === 32 ? BigInt(result.data) : undefined;
}
