import type { TokenKind } from "./types.js";

// The closed list: only a call by one of these names is ever sent with no setting.

const forAccount = ["claimRefund", "refund", "getRefund", "withdrawRefund"].flatMap((name) => [
  `${name}()`,
  `${name}(address)`,
]);
const NAMES = ["refund", "claimRefund", "getRefund", "refundTicket", "returnToken", "cancelAndRefund", "requestRefund"];
const taking = (...parameters: string[]): string[] =>
  NAMES.flatMap((name) => parameters.map((each) => `${name}(${each})`));

/** The calls that make a return, the likeliest first. */
export const REFUND_CALLS: Record<TokenKind, readonly string[]> = {
  erc721: [
    ...taking("uint256", "uint256[]"),
    "refund(uint16)",
    "refund(uint16[])",
    "refund(address,uint256)",
    ...forAccount,
  ],
  erc1155: [
    ...taking("uint256,uint256", "uint256", "uint256[]"),
    "refund(uint256[],uint256[])",
    "refund(uint16,uint256)",
    "refund(uint16,uint16)",
    ...forAccount,
  ],
  erc20: [...taking("uint256"), ...forAccount],
  escrow: ["escrowRefund(address,uint256)"],
  sale: [...forAccount, "requestRefund()"],
};
