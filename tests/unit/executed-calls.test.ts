import { concat, encodeAbiParameters, encodeFunctionData, pad, parseAbi, parseAbiParameters } from "viem";
import { expect, it } from "vitest";
import { executedCalls } from "../../src/sources/evm/history/executed-calls";

const [account, to] = [pad("0xaa", { size: 20 }), pad("0xbb", { size: 20 })];
const data = "0x12345678";
const mode = (start) => pad(start, { dir: "right" });
const batch = encodeAbiParameters(parseAbiParameters("(address, uint256, bytes)[]"), [[[to, 0n, data]]]);

function decode(signature: string, args: unknown[], sentTo = account) {
  const input = encodeFunctionData({ abi: parseAbi([`function ${signature}`] as string[]), args });
  return executedCalls(account, { to: sentTo, input } as never, []);
}

it.each([
  ["execute(address,uint256,bytes,uint8)", [to, 0n, data, 0]],
  ["executeUserOp(address,uint256,bytes,uint8)", [to, 0n, data, 0]],
  ["executeBatch(address[],bytes[])", [[to], [data]]],
  ["executeBatch(address[],uint256[],bytes[])", [[to], [0n], [data]]],
  ["execute(bytes32,bytes)", [mode("0x00"), concat([to, pad("0x00"), data])]],
  ["execute(bytes32,bytes)", [mode("0x01"), batch]],
])("decodes %s, if it was sent to the account (%#)", (signature, args) => {
  expect(decode(signature, args)).toEqual([{ to, data }]);
  expect(decode(signature, args, to)).toEqual([]);
});

it.each([
  ["a delegate call", "execute(address,uint256,bytes,uint8)", [to, 0n, data, 1]],
  ["a batch whose calls may fail singly", "execute(bytes32,bytes)", [mode("0x0101"), batch]],
  ["a function that is not known", "propose(address,uint256,bytes)", [to, 0n, data]],
])("takes nothing from %s", (_, signature, args) => {
  expect(decode(signature, args)).toEqual([]);
});
