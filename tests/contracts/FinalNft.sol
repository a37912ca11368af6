// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {NftSale} from "./NftSale.sol";

/// Final ERC-5507 for ERC-721: the deadline is a block, and that block is already too late.
contract FinalNft is NftSale {
    event Refund(address indexed sender, uint256 indexed tokenId);

    uint256 private immutable windowBlocks;
    mapping(uint256 => uint256) public refundDeadlineOf;

    constructor(uint256 price_, uint256 windowBlocks_) NftSale(address(0), price_) {
        windowBlocks = windowBlocks_;
    }

    /// Like the standard's reference, it quotes a price for burned and unminted ids too.
    function refundOf(uint256) external view returns (uint256) {
        return price;
    }

    function refund(uint256 id) public {
        require(block.number < refundDeadlineOf[id], "Refund expired");
        takeBack(id);
        pay(msg.sender, price);
        emit Refund(msg.sender, id);
    }

    function refundBatch(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) refund(ids[i]);
    }

    function setDeadline(uint256 id, uint256 deadline) external onlySeller {
        refundDeadlineOf[id] = deadline;
    }

    function record(uint256 id) internal override {
        refundDeadlineOf[id] = block.number + windowBlocks;
    }
}
