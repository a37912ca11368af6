// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";

/// Holds buyers' payments, in ether (the zero address) or an ERC-20. No getter names the currency.
abstract contract Escrow {
    address internal immutable currency;
    address internal immutable seller = msg.sender;

    constructor(address currency_) {
        currency = currency_;
    }

    modifier onlySeller() {
        require(msg.sender == seller, "Seller only");
        _;
    }

    /// As in many deployed contracts, nothing stops the seller from taking the money early.
    function withdraw() external onlySeller {
        pay(seller, currency == address(0) ? address(this).balance : IERC20(currency).balanceOf(address(this)));
    }

    function collect(uint256 amount) internal {
        require(msg.value == (currency == address(0) ? amount : 0), "Wrong price");
        if (currency != address(0)) IERC20(currency).transferFrom(msg.sender, address(this), amount);
    }

    function pay(address to, uint256 amount) internal virtual {
        bool paid;
        if (currency == address(0)) (paid,) = to.call{value: amount}("");
        else paid = IERC20(currency).transfer(to, amount);
        require(paid, "Transfer failed");
    }
}
