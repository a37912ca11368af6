// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC721} from "@openzeppelin/contracts/token/ERC721/IERC721.sol";

/// Fixed-price listings in ether. A token stays with its holder until it is bought.
contract Market {
    struct Listing {
        address seller;
        uint256 price;
    }

    struct Offer {
        IERC721 token;
        uint256 id;
        address seller;
        uint256 price;
    }

    mapping(IERC721 => mapping(uint256 => Listing)) public listings;
    mapping(IERC721 => mapping(uint256 => bool)) private wasListed;
    Offer[] private everListed;

    /// Each token that was ever listed, with a price of 0 unless it is still on offer from its holder.
    function offers() external view returns (Offer[] memory all) {
        all = everListed;
        for (uint256 i; i < all.length; i++) {
            Listing memory listing = listings[all[i].token][all[i].id];
            all[i].seller = listing.seller;
            try all[i].token.ownerOf(all[i].id) returns (address owner) {
                if (owner == listing.seller) all[i].price = listing.price;
            } catch {}
        }
    }

    /// A price of 0 takes the listing down.
    function list(IERC721 token, uint256 id, uint256 price) external {
        require(token.ownerOf(id) == msg.sender, "Not token owner");
        listings[token][id] = Listing(msg.sender, price);
        if (!wasListed[token][id]) everListed.push(Offer(token, id, msg.sender, 0));
        wasListed[token][id] = true;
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
