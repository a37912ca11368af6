// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {NftSale} from "./NftSale.sol";

// One contract for each way that deployed collections show their refunds. All count seconds.

abstract contract WindowSale is NftSale {
    uint256 internal immutable window;
    uint256 internal end;
    mapping(uint256 => uint256) internal ends;
    mapping(uint256 => bool) internal returned;

    constructor(address currency_, uint256 price_, uint256 window_) NftSale(currency_, price_) {
        window = window_;
        end = block.timestamp + window_;
    }

    function setEnd(uint256 end_) external onlySeller {
        end = end_;
    }

    function record(uint256 id) internal override {
        ends[id] = block.timestamp + window;
    }

    function settle(uint256 id, bool isOpen) internal {
        require(isOpen && !returned[id], "Refund expired");
        returned[id] = true;
        takeBack(id);
        pay(msg.sender, price);
    }
}

contract CollectionDeadlineNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refundDeadlineOf() external view returns (uint256) {
        return end;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp < end);
    }
}

/// Its view reverts, with no reason, for an id that is not minted.
contract TokenDeadlineNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refundPeriod() external view returns (uint256) {
        return window;
    }

    function getRefundDeadline(uint256 id) external view returns (uint256) {
        require(_ownerOf(id) != address(0));
        return ends[id];
    }

    function getRefundAmount(uint256) external view returns (uint256) {
        return price;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp < ends[id]);
    }
}

/// It has the view of a later family too, which gives another date.
contract EndTimestampsNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refundEndTimestamps(uint256 id) external view returns (uint256) {
        return ends[id];
    }

    function refundEndTime() external view returns (uint256) {
        return end - 1 days;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp < ends[id]);
    }
}

/// Returned tokens go to the seller, and every refusal says "expired".
contract GuaranteeNft is WindowSale {
    mapping(uint256 => bool) public isOwnerMint;
    bool private isHeldBack;

    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function gift(address to) external onlySeller {
        isOwnerMint[++totalMinted] = true;
        _mint(to, totalMinted);
    }

    function holdBack(bool isHeldBack_) external onlySeller {
        isHeldBack = isHeldBack_;
    }

    function getRefundGuaranteeEndTime() external view returns (uint256) {
        return end;
    }

    function isRefundGuaranteeActive() public view returns (bool) {
        return !isHeldBack && block.timestamp <= end;
    }

    function getRefundPrice(uint256) external view returns (uint256) {
        return price;
    }

    function hasRefunded(uint256 id) external view returns (bool) {
        return returned[id];
    }

    function refund(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) settle(ids[i], isRefundGuaranteeActive() && !isOwnerMint[ids[i]]);
    }

    function takeBack(uint256 id) internal override {
        _transfer(msg.sender, seller, id);
    }
}

/// Returned tokens stay with the contract. In a list, ids that the seller has barred are skipped in silence.
contract EndTimeNft is WindowSale {
    mapping(uint256 => bool) private isBarred;

    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function bar(uint256 id) external onlySeller {
        isBarred[id] = true;
    }

    function refundEndTime() external view returns (uint256) {
        return end;
    }

    function pricePaid(uint256) external view returns (uint256) {
        return price;
    }

    function refund(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) {
            if (!isBarred[ids[i]]) settle(ids[i], block.timestamp <= end);
        }
    }

    function takeBack(uint256 id) internal override {
        _transfer(msg.sender, address(this), id);
    }
}

contract Erc721raNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refundEndTime() external view returns (uint256) {
        return end;
    }

    function refundActive() public view returns (bool) {
        return block.timestamp < end;
    }

    function refund(uint256 id) external {
        settle(id, refundActive());
    }
}

/// Its `ownerOf` reverts with no reason, exactly as a missing function does.
contract CurtNft is Erc721raNft {
    constructor(address c, uint256 p, uint256 w) Erc721raNft(c, p, w) {}

    function ownerOf(uint256 id) public view override returns (address owner) {
        owner = _ownerOf(id);
        require(owner != address(0));
    }
}

contract GuaranteeFlagNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refundGuaranteeActive() public view returns (bool) {
        return block.timestamp < end;
    }

    function refundPriceInWei() external view returns (uint256) {
        return price;
    }

    function refund(uint256 id) external {
        settle(id, refundGuaranteeActive());
    }
}

contract ActiveFlagNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function isRefundActive() public view returns (bool) {
        return block.timestamp < end;
    }

    function refund(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) settle(ids[i], isRefundActive());
    }
}

/// Returns start a day after the sale does.
contract BeginEndNft is WindowSale {
    uint256 public immutable getRefundGuaranteeBeginTime = block.timestamp + 1 days;

    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function getRefundEndTime() external view returns (uint256) {
        return end;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp >= getRefundGuaranteeBeginTime && block.timestamp <= end);
    }
}

contract EndTimeMapNft is WindowSale {
    bool public paused;

    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function pause() external onlySeller {
        paused = true;
    }

    function refundEndTimeMap(uint256 id) external view returns (uint256) {
        return ends[id];
    }

    function canBeRefunded(address holder, uint256 id) public view returns (bool) {
        return !paused && holder == _ownerOf(id) && id != 2;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp < ends[id] && canBeRefunded(msg.sender, id));
    }
}

contract SmallIdNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function getRefundGuaranteeEndTime() external view returns (uint256) {
        return end;
    }

    function refund(uint16[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) settle(ids[i], block.timestamp <= end);
    }
}

contract MillisecondNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refundDeadlineOf(uint256 id) public view returns (uint256) {
        return ends[id] * 1000;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp * 1000 <= refundDeadlineOf(id));
    }
}

contract ViewlessNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function refund(uint256 id) external {
        settle(id, block.timestamp < end);
    }
}

/// Its names are its own, so only a marketplace's dialect can read it.
contract BoutiqueNft is WindowSale {
    error TooLate();

    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function orderOf(uint256 id) external view returns (uint256 paid, uint256 returnBy) {
        return (price, ends[id]);
    }

    function giveBack(uint256 id) external {
        if (block.timestamp > ends[id]) revert TooLate();
        settle(id, true);
    }
}

contract PlainNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}
}

/// Its views answer for whoever calls them. Token 2 cannot be returned.
contract CallerNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function getRefundDeadline(uint256 id) external view returns (uint256) {
        return ends[id];
    }

    function getRefundAmount(uint256 id) external view returns (uint256) {
        return msg.sender == _ownerOf(id) ? price : 0;
    }

    function canBeRefunded(uint256 id) public view returns (bool) {
        return msg.sender == _ownerOf(id) && id != 2;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp < ends[id] && canBeRefunded(id));
    }
}

/// As `CallerNft`, but the first ten tokens were given away and cannot be returned.
contract GiftsFirstNft is WindowSale {
    constructor(address c, uint256 p, uint256 w) WindowSale(c, p, w) {}

    function getRefundDeadline(uint256 id) external view returns (uint256) {
        return ends[id];
    }

    function canBeRefunded(uint256 id) public view returns (bool) {
        return msg.sender == _ownerOf(id) && id > 10;
    }

    function refund(uint256 id) external {
        settle(id, block.timestamp < ends[id] && canBeRefunded(id));
    }
}
