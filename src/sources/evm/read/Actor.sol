// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Never deployed: a state override puts it at an address, so that the scanner can act from there or read its storage.
contract Actor {
    /// One word is a slot to read. More is an address to call, and the data. Anyone else may pay it.
    fallback() external payable {
        assembly {
            // PROGRAM_ADDRESS in rpc/request.ts.
            if eq(caller(), 0x0070726f6772616d2d70726f6772616d2d70726f67) {
                if eq(calldatasize(), 32) {
                    mstore(0, sload(calldataload(0)))
                    return(0, 32)
                }
                calldatacopy(0, 32, calldatasize())
                let ok := call(gas(), calldataload(0), 0, 0, sub(calldatasize(), 32), 0, 0)
                returndatacopy(0, 0, returndatasize())
                if ok { return(0, returndatasize()) }
                revert(0, returndatasize())
            }
        }
    }
}
