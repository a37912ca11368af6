// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";

// Contracts written by hand: no library, no ERC-165, no metadata and no revert texts. Each gives away what it "sells".

abstract contract TerseNft {
    uint256 internal constant PRICE = 0.5 ether;
    mapping(uint256 => address) internal owners;
    mapping(address => uint256) public balanceOf;

    function ownerOf(uint256 id) public view returns (address owner) {
        owner = owners[id];
        require(owner != address(0));
    }

    function give(uint256 id, address to) public {
        owners[id] = to;
        balanceOf[to]++;
    }

    function takeBack(uint256 id) internal {
        require(ownerOf(id) == msg.sender);
        balanceOf[msg.sender]--;
        give(id, address(this));
        payable(msg.sender).transfer(PRICE);
    }
}

/// Its one view of the price is the struct. A returned token goes to the contract, and its record is deleted.
contract StructNft is TerseNft {
    struct Refundable {
        address paymentToken;
        uint256 amount;
        uint64 deadline;
    }

    event Refund(uint256 indexed tokenId, address indexed buyer, uint256 amount);

    mapping(uint256 => Refundable) public refundable;

    function sell(uint256 id, address to, uint256 listed) external {
        give(id, to);
        refundable[id] = Refundable(address(0), listed, uint64(block.timestamp + 14 days));
    }

    function refundDeadlineOf(uint256 id) external view returns (uint64) {
        return refundable[id].deadline;
    }

    function refund(uint256 id) external {
        require(block.timestamp <= refundable[id].deadline);
        delete refundable[id];
        takeBack(id);
        emit Refund(id, msg.sender, PRICE);
    }
}

/// Adds the window to the time of sale, which for a gift is 0. Unlike others with this view, it stops a second early.
contract SoldAtNft is TerseNft {
    mapping(uint256 => uint256) private soldAt;

    function sell(uint256 id, address to) external {
        give(id, to);
        soldAt[id] = block.timestamp;
    }

    function refundDeadlineOf(uint256 id) public view returns (uint256) {
        return soldAt[id] + 14 days;
    }

    function refund(uint256 id) external {
        require(block.timestamp < refundDeadlineOf(id), "expired");
        takeBack(id);
    }
}

/// A flag that counts blocks, and an array call where its family has a single one.
contract BlockFlagNft is TerseNft {
    uint256 private immutable end = block.number + 10;

    function refundGuaranteeActive() public view returns (bool) {
        return block.number < end;
    }

    function refund(uint256[] calldata ids) external {
        require(refundGuaranteeActive(), "expired");
        for (uint256 i; i < ids.length; i++) takeBack(ids[i]);
    }
}

/// Has no `decimals()`, names no currency, and fails by underflow when asked for more than was bought.
contract SoldAtToken {
    IERC20 private immutable coin;
    mapping(address => uint256) private soldAt;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) public refundOf;

    constructor(IERC20 coin_) {
        coin = coin_;
    }

    function sell(address to, uint256 bought, uint256 bonus) external {
        balanceOf[to] += bought + bonus;
        refundOf[to] += bought;
        soldAt[to] = block.timestamp;
    }

    function refundDeadlineOf(address buyer) external view returns (uint256) {
        return soldAt[buyer] + 14 days;
    }

    function refund(uint256 amount) external {
        refundOf[msg.sender] -= amount;
        balanceOf[msg.sender] -= amount;
        coin.transfer(msg.sender, amount);
    }
}

/// Looks every call up in storage, as a diamond does, and passes over those that it does not find.
contract RoutedNft is TerseNft {
    mapping(bytes4 => address) private facets;

    fallback() external {
        require(facets[msg.sig] == address(0));
    }
}
