// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Stands in for the OP Stack's price oracle: a thousandth of an ether for each byte.
contract DataFeeOracle {
    function getL1Fee(bytes calldata transaction) external pure returns (uint256) {
        return transaction.length * 1e15;
    }
}
