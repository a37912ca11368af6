// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC721} from "@openzeppelin/contracts/token/ERC721/IERC721.sol";

/// Fixed-price listings in ether. A token stays with its holder until it is bought.
contract Market {
    struct Listing {
        address seller;
        uint256 price;
    }

    mapping(IERC721 => mapping(uint256 => Listing)) public listings;

    /// A price of 0 takes the listing down.
    function list(IERC721 token, uint256 id, uint256 price) external {
        require(token.ownerOf(id) == msg.sender, "Not token owner");
        listings[token][id] = Listing(msg.sender, price);
    }

    function buy(IERC721 token, uint256 id) external payable {
        Listing memory listing = listings[token][id];
        require(listing.price > 0 && msg.value == listing.price, "Wrong price");
        delete listings[token][id];
        token.transferFrom(listing.seller, msg.sender, id);
        (bool paid,) = listing.seller.call{value: msg.value}("");
        require(paid, "Transfer failed");
    }
}
