import type { Address, Hex } from "viem";
import { quoted, RefundError } from "../../../state/error.js";
import { type Block, checkHex, type EvmClient, isDeclined, isTooMuch, parseRpcError, request } from "./request.js";

/** An address that nobody has the key to, where a state override puts a program. */
export const PROGRAM_ADDRESS: Address = "0x70726f6772616d2d70726f6772616d2d70726f67";

// The node wants a `to`, lets nobody deploy, or charges more for a constructor's output than a call may spend.
const NEEDS_OVERRIDE =
  /toAddressIsNull|\bto\b\W{0,3}(address|field|param|is|must|required|cannot)|(missing|invalid|no|without)\b.{0,20}\Wto\b|recipient|creation|deploy|code storage/i;
const overriding = new WeakSet<EvmClient>();

/** Runs a constructor, with its arguments appended, and gives what it returns. Nothing is deployed. */
export async function runProgram(client: EvmClient, code: Hex, block: Block): Promise<Hex> {
  const byOverride = async (): Promise<Hex> => {
    const message = { to: PROGRAM_ADDRESS, data: "0x" };
    const output = checkHex(await request(client, "eth_call", message, block, { [PROGRAM_ADDRESS]: { code } }));
    if (output === "0x") throw new TypeError("The node ignored a state override.");
    overriding.add(client);
    return output;
  };
  if (overriding.has(client)) return byOverride();
  try {
    return checkHex(await request(client, "eth_call", { data: code }, block));
  } catch (error) {
    const { text } = parseRpcError(error);
    if (!NEEDS_OVERRIDE.test(text)) throw error;
    return byOverride().catch((cause: unknown) => {
      // A smaller request may do without the override.
      if (isTooMuch(error) || isTooMuch(cause)) throw isTooMuch(error) ? error : cause;
      if (!(cause instanceof TypeError) && !isDeclined(cause)) throw cause;
      const message = `The node refuses an eth_call with no \`to\` (${quoted(text)}), and has no state overrides.`;
      throw new RefundError("unreachable", `${message} Use a node that allows one of the two.`, { cause });
    });
  }
}
