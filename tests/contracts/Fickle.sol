// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Coin} from "./Coin.sol";
import {TimedNft} from "./TimedNft.sol";

/// Honest until `change` is called, as a proxy might be until its upgrade.
contract FickleNft is TimedNft {
    enum Change {
        None,
        TakesTheNext,
        PaysAVoucher,
        PaysACoin
    }

    Change private changed;
    Coin private coin;

    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    function change(Change change_, Coin coin_) external onlySeller {
        (changed, coin) = (change_, coin_);
    }

    function refund(uint256 id) public override {
        if (changed == Change.None) return super.refund(id);
        if (changed == Change.TakesTheNext) return super.refund(id + 1);
        takeBack(id);
        if (changed == Change.PaysAVoucher) _mint(msg.sender, id + 1000);
        else coin.mint(msg.sender, price);
    }
}
