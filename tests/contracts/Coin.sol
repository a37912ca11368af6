// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// Something to pay with. Anyone may mint it.
contract Coin is ERC20 {
    uint8 private immutable places;

    constructor(string memory symbol_, uint8 decimals_) ERC20(symbol_, symbol_) {
        places = decimals_;
    }

    function decimals() public view override returns (uint8) {
        return places;
    }

    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}
