// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Returns that move something other than what their views promise.

import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {NftSale} from "./NftSale.sol";

abstract contract TakingsSale is NftSale {
    uint256 public immutable refundEndTime;

    constructor(address currency_, uint256 price_, uint256 window) NftSale(currency_, price_) {
        refundEndTime = block.timestamp + window;
    }

    function pricePaid(uint256) external view returns (uint256) {
        return price;
    }
}

/// Its argument is a count, and it burns that many of the caller's lowest ids.
contract BurnsByCount is TakingsSale {
    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    function refund(uint256 count) external {
        uint256 left = count;
        for (uint256 id = 1; left > 0; id++) {
            require(id <= totalMinted, "Not enough tokens");
            if (_ownerOf(id) != msg.sender) continue;
            _burn(id);
            left--;
        }
        pay(msg.sender, price * count);
    }
}

/// It refunds in full, and then does one thing more.
contract DoesMore is TakingsSale {
    address private target;
    bytes private data;
    bool private approvesSeller;
    bool private leavesToken;

    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    function alsoCall(address target_, bytes calldata data_) external {
        (target, data) = (target_, data_);
    }

    function alsoApproveSeller() external {
        approvesSeller = true;
    }

    function leaveToken() external {
        leavesToken = true;
    }

    function refund(uint256 id) external {
        if (!leavesToken) takeBack(id);
        pay(msg.sender, price);
        if (approvesSeller) _setApprovalForAll(msg.sender, seller, true);
        if (target == address(0)) return;
        (bool ok,) = target.call(data);
        require(ok);
    }
}

/// Anyone may burn anyone's.
contract OpenEdition1155 is ERC1155("") {
    function mint(address to, uint256 id) external {
        _mint(to, id, 1, "");
    }

    function burn(address from, uint256 id) external {
        _burn(from, id, 1);
    }
}

/// Its refund has a name of its own, and its fallback takes any other call in silence.
contract SwallowsCalls is TakingsSale {
    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    fallback() external {}

    function giveBack(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// `paymentToken` is what something else is paid in, or a promise that the refund does not keep.
contract NamesACoin is TakingsSale {
    address public immutable paymentToken;

    constructor(address c, uint256 p, uint256 w, address named) TakingsSale(c, p, w) {
        paymentToken = named;
    }

    function refund(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Each token of a batch costs about 220,000 gas.
contract CostlyBatch is TakingsSale {
    mapping(uint256 => uint256[9]) private history;

    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    function refund(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) {
            takeBack(ids[i]);
            for (uint256 slot; slot < 9; slot++) history[ids[i]][slot] = 1;
        }
        pay(msg.sender, price * ids.length);
    }
}

/// It gives one reason both for a caller with code and for a token that is barred.
contract MindsProbes is TakingsSale {
    mapping(uint256 => bool) private isBarred;

    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    function bar(uint256 id) external {
        isBarred[id] = true;
    }

    function refund(uint256 id) external {
        require(msg.sender.code.length == 0 && !isBarred[id], "Not eligible");
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Only its buyer can ever hold it.
contract BoundNft is TakingsSale {
    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    function transferFrom(address, address, uint256) public pure override {
        revert("Bound");
    }

    function refund(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Its batch takes three tokens at most.
contract ShortBatch is TakingsSale {
    constructor(address c, uint256 p, uint256 w) TakingsSale(c, p, w) {}

    function refund(uint256[] calldata ids) external {
        require(ids.length <= 3, "Too long");
        for (uint256 i; i < ids.length; i++) takeBack(ids[i]);
        pay(msg.sender, price * ids.length);
    }
}

/// Whatever quantity is asked for, it takes all that the caller has.
contract TakesAllTokens is ERC20("All", "ALL") {
    uint256 public immutable refundDeadlineOf = block.timestamp + 14 days;

    function buy() external payable {
        _mint(msg.sender, msg.value);
    }

    function refund(uint256 amount) external {
        _burn(msg.sender, balanceOf(msg.sender));
        payable(msg.sender).transfer(amount);
    }
}

/// As with Tether, an allowance can be changed only from 0 or to 0.
contract StrictAllowanceToken is ERC20("Strict", "STRICT") {
    constructor(address holder) {
        _mint(holder, 5 ether);
    }

    function approve(address spender, uint256 amount) public override returns (bool) {
        require(amount == 0 || allowance(msg.sender, spender) == 0);
        return super.approve(spender, amount);
    }
}
