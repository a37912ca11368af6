// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Coin} from "./Coin.sol";

/// The payment token of the published ERC-5528: buyers call it, and it calls the escrow.
contract EscrowCoin is Coin {
    constructor() Coin("USDX", 6) {}

    function escrowFund(address escrow, uint256 amount) external returns (bool) {
        SilentEscrow(escrow).escrowFund(msg.sender, amount);
        _transfer(msg.sender, escrow, amount);
        return true;
    }

    function escrowRefund(address escrow, uint256 amount) external returns (bool) {
        SilentEscrow(escrow).escrowRefund(msg.sender, amount);
        _transfer(escrow, msg.sender, amount);
        return true;
    }
}

/// As published: no views, no events and no deadline.
contract SilentEscrow {
    address private immutable coin;
    address private immutable seller = msg.sender;
    mapping(address => uint256) internal funded;
    bool internal hasSucceeded;

    constructor(address coin_) {
        coin = coin_;
    }

    function succeed() external {
        require(msg.sender == seller);
        hasSucceeded = true;
    }

    function escrowFund(address buyer, uint256 amount) external {
        require(msg.sender == coin);
        funded[buyer] += amount;
    }

    function escrowRefund(address buyer, uint256 amount) external {
        require(msg.sender == coin);
        require(!hasSucceeded, "refund is only available on running or failed status");
        require(amount <= funded[buyer], "Cannot refund more than paid");
        funded[buyer] -= amount;
    }
}

contract StatusEscrow is SilentEscrow {
    constructor(address coin_) SilentEscrow(coin_) {}

    function escrowStatus() external view returns (string memory) {
        return hasSucceeded ? "Success" : "Running";
    }

    function balanceOf(address buyer) external view returns (uint256) {
        return funded[buyer];
    }
}

/// Its status is an enum, whose numbers mean nothing to a reader.
contract EnumEscrow is SilentEscrow {
    constructor(address coin_) SilentEscrow(coin_) {}

    function escrowStatus() external view returns (uint8) {
        return hasSucceeded ? 2 : 1;
    }
}

/// It shows what each buyer paid in, and nothing of whether it has been stopped.
contract StoppableEscrow is SilentEscrow {
    constructor(address coin_) SilentEscrow(coin_) {}

    function resume() external {
        hasSucceeded = false;
    }

    function balanceOf(address buyer) external view returns (uint256) {
        return funded[buyer];
    }
}
