// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {Escrow} from "./Escrow.sol";

/// Sells ids from 1 upwards at one price. It has no refund views: each test contract adds its own.
abstract contract NftSale is ERC721, Escrow {
    uint256 public immutable price;
    uint256 public totalMinted;

    constructor(address currency_, uint256 price_) ERC721("Dune", "DUNE") Escrow(currency_) {
        price = price_;
    }

    function buy() external payable returns (uint256 id) {
        collect(price);
        return issue();
    }

    function buyMany(uint256 count) external payable {
        collect(price * count);
        for (uint256 i; i < count; i++) issue();
    }

    function issue() internal returns (uint256 id) {
        id = ++totalMinted;
        _mint(msg.sender, id);
        record(id);
    }

    function record(uint256 id) internal virtual {}

    function takeBack(uint256 id) internal virtual {
        require(ownerOf(id) == msg.sender, "Not token owner");
        _burn(id);
    }
}
