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

/** The commonest calls. Where the lens finds one beside known views, the code need not be scanned. */
export const COMMON_CALLS = [
  viewCall("refund(uint256)", { args: [BLANK_ID], writes: true }),
  viewCall("refund(uint256[])", { args: [32n, 0n], writes: true }),
  viewCall("refund(uint256,uint256)", { args: [BLANK_ID, 0n], writes: true }),
  viewCall("requestRefund(uint256)", { args: [BLANK_ID], writes: true }),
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

/** What any ERC-721 with refunds may say of one token. */
export const NFT_FLAGS = {
  used: ["hasRefunded(uint256)", "tokenRefunded(uint256)", "isTokenRefunded(uint256)", "isRefunded(uint256)"],
  excluded: ["isOwnerMint(uint256)", "isFreeMint(uint256)"],
};

export const TOKEN_VIEWS = {
  erc721: [OWNER],
  erc1155: [BALANCE_OF_ID, SUPPLY_OF_ID, SYMBOL],
  erc20: [BALANCE, DECIMALS, SYMBOL],
  escrow: [BALANCE],
  sale: [],
};

/** The calls that collect what a return has credited to the account. */
export const WITHDRAW_CALLS = ["withdrawPayments(address)", "withdrawRefund()", "claimRefund()", "withdraw()"];
