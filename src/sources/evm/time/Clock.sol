// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// The block's number and time as contracts see them. On Arbitrum that number is not the one the RPC gives.
contract Clock {
    constructor() {
        assembly {
            mstore(0, or(shl(64, number()), timestamp()))
            return(0, 32)
        }
    }
}
