// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";

contract SpreadCollection is ERC721("Dune", "DUNE") {
    uint256 public totalMinted;

    /// Every `every`th id goes to `holder`, and the rest to the caller.
    function mint(uint256 count, address holder, uint256 every) external {
        for (uint256 id = totalMinted + 1; id <= totalMinted + count; id++) _mint(id % every == 0 ? holder : msg.sender, id);
        totalMinted += count;
    }
}
