// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";

uint256 constant ROUTED_PRICE = 0.01 ether;

contract RoutedCoin is ERC20("Dollar", "USD") {
    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}

/// Passes a call on with its sender at the end, as in ERC-2771.
contract PlainForwarder {
    function forward(address sender, address target, bytes calldata data) external {
        Address.functionCall(target, abi.encodePacked(data, sender));
    }
}

/// A refund can reach it by many routes. The token goes to the seller.
contract ManyRoutesNft is ERC721("Reed", "REED"), Multicall {
    enum Pays {
        Ether,
        Coin,
        Treasury,
        Credit
    }

    event Refund(address indexed holder, uint256 indexed id);

    address private immutable seller = msg.sender;
    uint256 private immutable deadline = block.timestamp + 30 days;
    Pays private immutable pays;
    bool private immutable hasEvent;
    RoutedCoin private immutable coin;
    address private immutable forwarder;
    mapping(address => uint256) public payments;

    constructor(Pays pays_, bool hasEvent_, RoutedCoin coin_, address forwarder_) {
        (pays, hasEvent, coin, forwarder) = (pays_, hasEvent_, coin_, forwarder_);
    }

    function mint(address to, uint256 count) external payable {
        require(msg.sender == seller);
        for (uint256 id = 1; id <= count; id++) _mint(to, id);
    }

    function refundDeadlineOf(uint256) external view returns (uint256) {
        return deadline;
    }

    function refundOf(uint256) external pure returns (uint256) {
        return ROUTED_PRICE;
    }

    /// The seller may make it for any holder.
    function refund(uint256 id) external {
        address holder = msg.sender == seller ? ownerOf(id) : _msgSender();
        refundTo(holder, holder, id);
    }

    function refund(address payee, uint256 id) external {
        refundTo(_msgSender(), payee, id);
    }

    function sellBack(uint256 id) external {
        _transfer(msg.sender, seller, id);
        pay(msg.sender, ROUTED_PRICE / 2);
    }

    function withdraw() external {
        address payee = _msgSender();
        uint256 amount = payments[payee];
        require(amount > 0);
        payments[payee] = 0;
        Address.sendValue(payable(payee), amount);
    }

    function refundTo(address holder, address payee, uint256 id) private {
        _transfer(holder, seller, id);
        if (hasEvent) emit Refund(holder, id);
        pay(payee, ROUTED_PRICE);
    }

    function pay(address payee, uint256 amount) private {
        if (pays == Pays.Ether) Address.sendValue(payable(payee), amount);
        else if (pays == Pays.Coin) coin.transfer(payee, amount);
        else if (pays == Pays.Treasury) coin.transferFrom(seller, payee, amount);
        else payments[payee] += amount;
    }

    function _msgSender() internal view override returns (address) {
        return msg.sender == forwarder ? address(bytes20(msg.data[msg.data.length - 20:])) : msg.sender;
    }
}

/// A crowdfund that missed its goal, and logs nothing.
contract SilentFund {
    bool public constant goalReached = false;
    bool public constant finalized = true;
    uint256 public constant closingTime = 1_700_000_000;
    mapping(address => uint256) public balanceOf;

    function back(address backer) external payable {
        balanceOf[backer] += msg.value;
    }

    function claimRefund() external {
        uint256 amount = balanceOf[msg.sender];
        require(amount > 0);
        balanceOf[msg.sender] = 0;
        Address.sendValue(payable(msg.sender), amount);
    }
}

/// Its transactions do not carry the refund's data.
contract OwnMethodAccount {
    receive() external payable {}

    function giveBack(ManyRoutesNft nft, uint256 id) external {
        nft.refund(id);
    }
}

/// Sells its second token back while it is being paid for the first.
contract ReenteringAccount {
    receive() external payable {
        if (msg.value == ROUTED_PRICE) ManyRoutesNft(msg.sender).sellBack(2);
    }

    function giveBack(ManyRoutesNft nft, uint256 id) external {
        nft.refund(id);
    }
}
