// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {ERC721Enumerable} from "@openzeppelin/contracts/token/ERC721/extensions/ERC721Enumerable.sol";
import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";

/// Gives tokens away, and pays for each that comes back out of the ether that it was deployed with.
abstract contract Giveaway {
    uint256 internal constant PRICE = 1e12;
    uint256 internal immutable deadline = block.timestamp + 30 days;
    uint256 public totalMinted;

    /// Every `every`th token goes to `holder`, and the rest to the caller.
    function mint(uint256 count, address holder, uint256 every) external {
        for (uint256 id = totalMinted + 1; id <= totalMinted + count; id++) {
            give(id % every == 0 ? holder : msg.sender, id);
        }
        totalMinted += count;
    }

    function give(address to, uint256 id) internal virtual;

    function pay(uint256 count) internal {
        (bool ok,) = msg.sender.call{value: PRICE * count}("");
        require(ok);
    }
}

abstract contract WithIds is Giveaway {
    function refundOf(uint256) external pure returns (uint256) {
        return PRICE;
    }

    function refundDeadlineOf(uint256) external view returns (uint256) {
        return deadline;
    }
}

contract Plain is WithIds, ERC721("Dune", "DUNE") {
    constructor() payable {}

    function give(address to, uint256 id) internal override {
        _mint(to, id);
    }

    function refund(uint256 id) external {
        require(_update(address(0), id, address(0)) == msg.sender);
        pay(1);
    }
}

contract Enumerable is WithIds, ERC721Enumerable {
    constructor() payable ERC721("Moss", "MOSS") {}

    function give(address to, uint256 id) internal override {
        _mint(to, id);
    }

    function refund(uint256 id) external {
        require(_update(address(0), id, address(0)) == msg.sender);
        pay(1);
    }
}

contract Edition is WithIds, ERC1155("") {
    constructor() payable {}

    function give(address to, uint256 id) internal override {
        _mint(to, id, 1, "");
    }

    function refund(uint256 id, uint256 amount) external {
        _burn(msg.sender, id, amount);
        pay(amount);
    }
}

contract Fungible is Giveaway, ERC20("Credits", "CRED") {
    constructor() payable {}

    function give(address to, uint256) internal override {
        _mint(to, 1e18);
    }

    function refundOf() external pure returns (uint256) {
        return PRICE;
    }

    function refundDeadlineOf() external view returns (uint256) {
        return deadline;
    }

    function refund(uint256 amount) external {
        _burn(msg.sender, amount);
        pay(amount / 1e18);
    }
}
