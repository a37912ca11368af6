// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {TimedNft} from "../tests/contracts/TimedNft.sol";

/// Deadlines are 1 to 14 days off, and every twentieth is in its last hour.
contract Collection is TimedNft(address(0), 1e14, 0) {
    function record(uint256 id) internal override {
        uint256 spread = uint256(keccak256(abi.encode(address(this), id)));
        uint256 window = id % 20 == 0 ? 50 minutes + (spread % 9 minutes) : 1 days + (spread % 13 days);
        refundable[id] = Refundable(currency, price, uint64(block.timestamp + window));
    }
}

/// The one function of Multicall3 that wagmi calls. anvil has none deployed.
contract Multicall {
    struct Call {
        address target;
        bool allowFailure;
        bytes callData;
    }

    struct Result {
        bool success;
        bytes returnData;
    }

    function aggregate3(Call[] calldata calls) external payable returns (Result[] memory results) {
        results = new Result[](calls.length);
        for (uint256 i; i < calls.length; i++) {
            (results[i].success, results[i].returnData) = calls[i].target.call(calls[i].callData);
            require(results[i].success || calls[i].allowFailure);
        }
    }
}
