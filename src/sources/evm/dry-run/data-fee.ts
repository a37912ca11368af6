import { type ChainContract, type Hex, serializeTransaction, size } from "viem";
import { call } from "../rpc/call.js";
import { encodeCall } from "../rpc/calldata.js";
import type { Chain } from "../chain.js";
import type { Message } from "../rpc/request.js";

/** What an OP Stack chain charges beside gas, for posting the transaction to Ethereum. Nothing, if it will not say. */
export async function dataFeeOf({ id, client }: Chain, { to, data }: Message): Promise<bigint | undefined> {
  const oracle = client.chain!.contracts?.gasPriceOracle as ChainContract | undefined;
  if (!oracle) return 0n;
  const unsigned: Hex = serializeTransaction({ type: "eip1559", chainId: id, to, data });
  const result = await call(client, { to: oracle.address, data: encodeCall("getL1Fee(bytes)", [unsigned]) }, "latest");
  return result.ok && size(result.data) === 32 ? BigInt(result.data) : undefined;
}
