import { fromAscii, littleEndian, reverse } from "./encoding.js";
import type { Hash } from "./identifiers.js";

/** NeoVM code, in hex, that leaves one value on the stack. */
export type Script = string;

export const GAS = "0xd2a4cff31913016155e38e474a2c06d08be276cf";
export const NEO = "0xef4073a0f2b305a38ec4050e4d3d28bc40ea63f5";
export const LEDGER = "0xda65b600f7124ce6c79950c1772a36403104f2be";
export const POLICY = "0xcc5e4edd9f5f8dba8bb65734541df7a1c081c67b";
export const MANAGEMENT = "0xfffdc93764dbaddd97c48f252a53ea4643faa3fd";

export const PUSHNULL = "0b";
export const ISNULL = "d8";
export const GET_NETWORK = "41c5fba0e0";
/** How many notifications there have been so far. */
export const COUNT_NOTIFICATIONS = "0b41274335f1ca";

const enum Op {
  PUSHDATA1 = "0c",
  NOP = "21",
  JMPIFNOT = "26",
  TRY_L = "3c",
  ENDTRY = "3d",
  DROP = "45",
  PACK = "c0",
  NEWARRAY0 = "c2",
  CONTRACT_CALL = "41627d5b52",
}

const enum Flags {
  ReadOnly = 5,
  All = 15,
}

export function pushBytes(hex: string): Script {
  return Op.PUSHDATA1 + littleEndian(hex.length / 2, 1) + hex;
}

export function pushText(text: string): Script {
  return pushBytes(fromAscii(text));
}

export function pushHash(hash: string): Script {
  return pushBytes(reverse(hash.slice(2)));
}

/** The shortest form of a value from 0 up, as wallets write it. */
export function pushInteger(value: bigint | number): Script {
  // PUSH0 to PUSH16 start at 0x10.
  if (value <= 16) return littleEndian(0x10 + Number(value), 1);
  // The opcodes PUSHINT8 to PUSHINT256 are 0 to 5.
  let opcode = 0;
  while (BigInt.asIntN(8 << opcode, BigInt(value)) !== BigInt(value)) opcode++;
  return littleEndian(opcode, 1) + littleEndian(value, 1 << opcode);
}

/** A call that can change nothing, so that no contract can alter what the rest of a batch reads. */
export function view(contract: Hash, method: string, ...args: Script[]): Script {
  return call(contract, method, args, Flags.ReadOnly);
}

export function balanceOf(token: Hash, holder: Hash): Script {
  return view(token, "balanceOf", pushHash(holder));
}

export function call(contract: Hash, method: string, args: Script[], flags = Flags.All): Script {
  const packed = [...args].reverse().join("") + pushInteger(args.length) + Op.PACK;
  return packed + pushInteger(flags) + pushText(method) + pushHash(contract) + Op.CONTRACT_CALL;
}

/** Leaves an empty array if the script throws. An abort, or a failure in native code, cannot be caught. */
export function tryCatch(script: Script): Script {
  const toCatch = littleEndian(script.length / 2 + 11, 4);
  // A jump must land on an instruction, even at the end of a script.
  return `${Op.TRY_L}${toCatch}00000000${script}${Op.ENDTRY}06${Op.DROP}${Op.NEWARRAY0}${Op.ENDTRY}02${Op.NOP}`;
}

/** Leaves null unless `condition` holds. For a script of up to 120 bytes. */
export function when(condition: Script, script: Script): Script {
  return PUSHNULL + condition + Op.JMPIFNOT + littleEndian(script.length / 2 + 3, 1) + Op.DROP + script;
}
