// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {NftSale} from "./NftSale.sol";

/// A window per token, in seconds; the deadline second still counts. A window of 0 sells with no right of return.
contract TimedNft is NftSale {
    struct Refundable {
        address paymentToken;
        uint256 amount;
        uint64 deadline;
    }

    event Refund(uint256 indexed tokenId, address indexed buyer, uint256 amount);

    uint64 private immutable windowSeconds;
    mapping(uint256 => Refundable) public refundable;

    constructor(address currency_, uint256 price_, uint64 windowSeconds_) NftSale(currency_, price_) {
        windowSeconds = windowSeconds_;
    }

    function refundDeadlineOf(uint256 id) external view returns (uint64) {
        return refundable[id].deadline;
    }

    function refundOf(uint256 id) external view returns (uint256) {
        return refundable[id].amount;
    }

    function refund(uint256 id) public virtual {
        Refundable memory terms = refundable[id];
        require(terms.deadline >= block.timestamp, "expired");
        delete refundable[id];
        takeBack(id);
        pay(msg.sender, terms.amount);
        emit Refund(id, msg.sender, terms.amount);
    }

    function setDeadline(uint256 id, uint64 deadline) external onlySeller {
        refundable[id].deadline = deadline;
    }

    function record(uint256 id) internal virtual override {
        if (windowSeconds > 0) refundable[id] = Refundable(currency, price, uint64(block.timestamp) + windowSeconds);
    }
}
