import { parseAbi } from "viem";

/** Final ERC-5507 for ERC-721. The deadline is a block number. */
export const erc5507Erc721Abi = /* @__PURE__ */ parseAbi([
  "function refund(uint256 tokenId)",
  "function refundBatch(uint256[] tokenIds)",
  "function refundDeadlineOf(uint256 tokenId) view returns (uint256)",
  "function refundOf(uint256 tokenId) view returns (uint256)",
  "event Refund(address indexed sender, uint256 indexed tokenId)",
]);

/** Final ERC-5507 for ERC-1155. The quote is for one unit. */
export const erc5507Erc1155Abi = /* @__PURE__ */ parseAbi([
  "function refund(uint256 tokenId, uint256 amount)",
  "function refundBatch(uint256[] tokenIds, uint256[] amounts)",
  "function refundDeadlineOf(uint256 tokenId) view returns (uint256)",
  "function refundOf(uint256 tokenId) view returns (uint256)",
  "event Refund(address indexed sender, uint256 indexed tokenId, uint256 amount)",
]);

/** Final ERC-5507 for ERC-20. The quote is for one whole token. */
export const erc5507Erc20Abi = /* @__PURE__ */ parseAbi([
  "function refund(uint256 amount)",
  "function refundDeadlineOf() view returns (uint256)",
  "function refundOf() view returns (uint256)",
  "event Refund(address indexed sender, uint256 indexed amount)",
]);

/** An NFT with a window for each token, in seconds. */
export const timedNftAbi = /* @__PURE__ */ parseAbi([
  "function refund(uint256 tokenId)",
  "function refundDeadlineOf(uint256 tokenId) view returns (uint64)",
  "function refundOf(uint256 tokenId) view returns (uint256)",
  "event Refund(uint256 indexed tokenId, address indexed buyer, uint256 amount)",
]);

/** A fungible token with a window for each buyer, in seconds. */
export const timedTokenAbi = /* @__PURE__ */ parseAbi([
  "function refund(uint256 amount)",
  "function refundDeadlineOf(address buyer) view returns (uint64)",
  "function refundOf(address buyer) view returns (uint256)",
  "event Refund(address indexed buyer, uint256 amount)",
]);

/** The published ERC-5528. The buyer calls these on the payment token. */
export const erc5528Abi = /* @__PURE__ */ parseAbi([
  "function escrowFund(address escrow, uint256 amount) returns (bool)",
  "function escrowRefund(address escrow, uint256 amount) returns (bool)",
  "function escrowWithdraw() returns (bool)",
]);
