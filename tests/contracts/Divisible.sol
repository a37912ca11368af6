// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {Escrow} from "./Escrow.sol";
import {TimedToken} from "./TimedToken.sol";

/// Final ERC-5507 for ERC-20, with 6 decimals. The quote is for one whole token.
contract FinalToken is ERC20, Escrow {
    uint256 public immutable refundOf;
    uint256 public immutable refundDeadlineOf;

    constructor(uint256 price, uint256 windowBlocks) ERC20("Water", "WATER") Escrow(address(0)) {
        refundOf = price;
        refundDeadlineOf = block.number + windowBlocks;
    }

    function decimals() public pure override returns (uint8) {
        return 6;
    }

    function buy(uint256 amount) external payable {
        collect((amount * refundOf) / 1e6);
        _mint(msg.sender, amount);
    }

    function refund(uint256 amount) external {
        require(block.number < refundDeadlineOf, "Refund expired");
        _burn(msg.sender, amount);
        pay(msg.sender, (amount * refundOf) / 1e6);
    }
}

/// Final ERC-5507 for ERC-1155. An id's window starts with its first sale.
contract FinalEdition is ERC1155, Escrow {
    uint256 public immutable price;
    uint256 private immutable windowBlocks;
    mapping(uint256 => uint256) public refundDeadlineOf;

    constructor(uint256 price_, uint256 windowBlocks_) ERC1155("") Escrow(address(0)) {
        price = price_;
        windowBlocks = windowBlocks_;
    }

    function buy(uint256 id, uint256 amount) external payable {
        collect(price * amount);
        if (refundDeadlineOf[id] == 0) refundDeadlineOf[id] = block.number + windowBlocks;
        _mint(msg.sender, id, amount, "");
    }

    function refundOf(uint256) external view returns (uint256) {
        return price;
    }

    function refund(uint256 id, uint256 amount) public {
        require(block.number < refundDeadlineOf[id], "Refund expired");
        _burn(msg.sender, id, amount);
        pay(msg.sender, price * amount);
    }

    function refundBatch(uint256[] calldata ids, uint256[] calldata amounts) external {
        for (uint256 i; i < ids.length; i++) refund(ids[i], amounts[i]);
    }
}

/// An ERC-1155 whose window belongs to the buyer.
contract BuyerEdition is ERC1155, Escrow {
    uint256 public immutable price;
    mapping(address => uint256) public addressRefundDeadline;

    constructor(uint256 price_) ERC1155("") Escrow(address(0)) {
        price = price_;
    }

    function buy(uint256 id, uint256 amount) external payable {
        collect(price * amount);
        addressRefundDeadline[msg.sender] = block.timestamp + 14 days;
        _mint(msg.sender, id, amount, "");
    }

    function refund(uint256 id, uint256 amount) external {
        require(block.timestamp < addressRefundDeadline[msg.sender], "Deadline Reached");
        _burn(msg.sender, id, amount);
        pay(msg.sender, price * amount);
    }
}

/// Each buyer has a deadline, and so has the sale as a whole.
contract AdvertisedToken is ERC20("Melange", "MEL") {
    uint256 private immutable end = block.timestamp + 30 days;

    function refundDeadlineOf() external view returns (uint256) {
        return end;
    }

    function refundDeadlineOf(address buyer) external view returns (uint256) {
        return balanceOf(buyer) == 0 ? 0 : end - 1 days;
    }

    function buy() external {
        _mint(msg.sender, 1e18);
    }
}

/// Refunds only if its milestone fails.
contract CrowdfundToken is TimedToken {
    bool public isRefundActive;

    constructor(address c, uint256 p, uint64 w) TimedToken(c, p, w) {}

    function failMilestone() external onlySeller {
        isRefundActive = true;
    }

    function refund(uint256 amount) public override {
        require(isRefundActive, "Refund expired");
        super.refund(amount);
    }
}

/// Only the latest period's payment can come back, within that period's own window.
contract SubscriptionToken is TimedToken {
    constructor(address c, uint256 p, uint64 w) TimedToken(c, p, w) {}

    function refundPeriod() external view returns (uint256) {
        return windowSeconds;
    }

    function renew() external payable {
        collect(price);
        bought[msg.sender] = 1e18;
        refundDeadlineOf[msg.sender] = uint64(block.timestamp) + windowSeconds;
        _mint(msg.sender, 1e18);
    }
}
