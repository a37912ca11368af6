import { BLANK_ID, viewCall } from "../lens/view-call.js";

// What is asked of a token, whatever its dialect.

export const OWNER = viewCall("ownerOf(uint256)");
export const BALANCE = viewCall("balanceOf(address)");
export const BALANCE_OF_ID = viewCall("balanceOf(address,uint256)");
export const SUPPLY_OF_ID = viewCall("totalSupply(uint256)");
export const DECIMALS = viewCall("decimals()");
export const SYMBOL = viewCall("symbol()", { text: true });
export const IS_ERC721 = viewCall("supportsInterface(bytes4)", { args: [0x80ac58cdn << 224n] });
export const IS_ERC1155 = viewCall("supportsInterface(bytes4)", { args: [0xd9b67a26n << 224n] });

/** A contract with one of these and no views that we know may still refund, so it is not called a final sale. */
export const REFUND_CALLS = [
  viewCall("refund(uint256)", { args: [BLANK_ID], writes: true }),
  viewCall("refund(uint256[])", { args: [32n, 0n], writes: true }),
  viewCall("refund(uint256,uint256)", { args: [BLANK_ID, 0n], writes: true }),
];
export const ESCROW_CALL = viewCall("escrowRefund(address,uint256)", { args: [BLANK_ID, 0n], writes: true });

/** Any of these that is not zero explains a failed dry run. None is a verdict: a lock need not stop a return. */
export const LOCKS = [
  viewCall("paused()"),
  viewCall("locked(uint256)"),
  viewCall("lockerOf(uint256)"),
  viewCall("isFrozen(address)"),
  viewCall("getFrozenTokens(address)"),
];

export const TOKEN_VIEWS = {
  erc721: [OWNER],
  erc1155: [BALANCE_OF_ID, SUPPLY_OF_ID, SYMBOL],
  erc20: [BALANCE, DECIMALS, SYMBOL],
  escrow: [BALANCE],
  sale: [],
};
