// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {Escrow} from "./Escrow.sol";

/// A fungible token with a window per buyer, in seconds. A partial return leaves it open for the rest.
contract TimedToken is ERC20, Escrow {
    event Refund(address indexed buyer, uint256 amount);

    /// For one whole token.
    uint256 public immutable price;
    uint64 internal immutable windowSeconds;
    mapping(address => uint256) internal bought;
    mapping(address => uint64) public refundDeadlineOf;

    constructor(address currency_, uint256 price_, uint64 windowSeconds_) ERC20("Spice", "SPICE") Escrow(currency_) {
        price = price_;
        windowSeconds = windowSeconds_;
    }

    /// `amount` is in base units.
    function buy(uint256 amount) external payable {
        collect(costOf(amount));
        bought[msg.sender] += amount;
        refundDeadlineOf[msg.sender] = uint64(block.timestamp) + windowSeconds;
        _mint(msg.sender, amount);
    }

    function paymentToken() external view returns (address) {
        return currency;
    }

    function refundOf(address buyer) external view virtual returns (uint256) {
        return costOf(bought[buyer]);
    }

    function refund(uint256 amount) public virtual {
        require(refundDeadlineOf[msg.sender] >= block.timestamp, "Refund period expired");
        require(amount <= bought[msg.sender], "Cannot refund more than paid");
        bought[msg.sender] -= amount;
        if (bought[msg.sender] == 0) delete refundDeadlineOf[msg.sender];
        _burn(msg.sender, amount);
        pay(msg.sender, costOf(amount));
        emit Refund(msg.sender, amount);
    }

    function costOf(uint256 amount) internal view returns (uint256) {
        return (amount * price) / 1e18;
    }
}
