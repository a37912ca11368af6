// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Refunds that are paid later. Each refuses a claim in the same word, whether it is too early, paused or not owed.

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {NftSale} from "./NftSale.sol";

abstract contract QuietSale is NftSale {
    uint256 public immutable refundEndTime = block.timestamp + 14 days;
    bool internal isHalted;

    function halt(bool isHalted_) external onlySeller {
        isHalted = isHalted_;
    }
}

/// The seller has a week to deny a request. With `takesAtOnce`, the token is held here meanwhile.
contract DeniableNft is QuietSale {
    bool internal immutable takesAtOnce;
    mapping(uint256 => address) internal askedBy;
    mapping(uint256 => uint256) internal dueAt;

    constructor(address currency_, uint256 price_, bool takesAtOnce_) NftSale(currency_, price_) {
        takesAtOnce = takesAtOnce_;
    }

    function requestRefund(uint256 id) external {
        require(ownerOf(id) == msg.sender && mayAsk(id) && block.timestamp <= refundEndTime, "No");
        if (takesAtOnce) _transfer(msg.sender, address(this), id);
        askedBy[id] = msg.sender;
        dueAt[id] = block.timestamp + 7 days;
    }

    function claimRefund(uint256 id) external {
        require(askedBy[id] == msg.sender && block.timestamp >= dueAt[id] && !isHalted, "Wait");
        settle(id);
    }

    function grant(uint256 id) external onlySeller {
        settle(id);
    }

    function deny(uint256 id) external onlySeller {
        if (takesAtOnce) _transfer(address(this), askedBy[id], id);
        delete askedBy[id];
    }

    function mayAsk(uint256 id) internal view virtual returns (bool) {
        return askedBy[id] == address(0);
    }

    function settle(uint256 id) private {
        address buyer = askedBy[id];
        delete askedBy[id];
        _burn(id);
        pay(buyer, price);
    }
}

/// The token stays, and asking again starts the wait again.
contract AskAgainNft is DeniableNft {
    constructor(address currency_, uint256 price_) DeniableNft(currency_, price_, false) {}

    function mayAsk(uint256) internal pure override returns (bool) {
        return true;
    }
}

/// A request burns the token. One call, which logs nothing, pays for all of the account's that are three days old.
contract PooledNft is QuietSale {
    mapping(address => uint256[]) private dueAt;
    mapping(address => uint256) private paidCount;

    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function requestRefund(uint256 id) external {
        takeBack(id);
        dueAt[msg.sender].push(block.timestamp + 3 days);
    }

    function claimRefund() external {
        uint256[] storage dates = dueAt[msg.sender];
        uint256 first = paidCount[msg.sender];
        uint256 end = first;
        while (end < dates.length && dates[end] <= block.timestamp) end++;
        require(end > first && !isHalted, "Wait");
        paidCount[msg.sender] = end;
        pay(msg.sender, (end - first) * price);
    }
}

/// The same for a quantity of a fungible token.
contract DeniableToken is ERC20("Share", "SHARE") {
    uint256 public immutable refundDeadlineOf = block.timestamp + 14 days;
    mapping(address => uint256) private asked;
    mapping(address => uint256) private dueAt;

    constructor(address buyer) {
        _mint(buyer, 5 ether);
    }

    function requestRefund(uint256 amount) external {
        _burn(msg.sender, amount);
        asked[msg.sender] += amount;
        dueAt[msg.sender] = block.timestamp + 7 days;
    }

    function claimRefund() external {
        uint256 amount = asked[msg.sender];
        require(amount > 0 && block.timestamp >= dueAt[msg.sender], "Wait");
        delete asked[msg.sender];
        payable(msg.sender).transfer(amount / 10);
    }

    function deny(address buyer) external {
        _mint(buyer, asked[buyer]);
        delete asked[buyer];
    }

    function gift(address buyer, uint256 amount) external {
        _mint(buyer, amount);
    }
}
