// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// As in ERC721A, only a batch's first id records its owner, so `ownerOf` walks back to it.
contract BatchNft {
    event Transfer(address indexed from, address indexed to, uint256 indexed id);

    mapping(address => uint256) public balanceOf;
    mapping(uint256 => address) private owners;
    uint256 private next = 1e30;

    function supportsInterface(bytes4 id) external pure returns (bool) {
        return id == 0x80ac58cd || id == 0x01ffc9a7;
    }

    function ownerOf(uint256 id) external view returns (address) {
        require(id >= 1e30 && id < next);
        while (owners[id] == address(0)) id--;
        return owners[id];
    }

    function mint(address to, uint256 count) external {
        owners[next] = to;
        balanceOf[to] += count;
        for (uint256 i; i < count; i++) emit Transfer(address(0), to, next++);
    }
}
