// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Put at a holder's address by a state override, to learn whether a return would pay an account that is a contract.
contract ContractHolder {
    /// As a real one does, it spends more on receiving than the 2,300 gas that `transfer` gives.
    fallback() external payable {
        assembly {
            sstore(not(0), number())
        }
    }

    /// Reverts if the call does. Gives the ether that it brought.
    function execute(address to, bytes calldata data) external returns (uint256) {
        uint256 before = address(this).balance;
        (bool ok,) = to.call(data);
        require(ok);
        return address(this).balance - before;
    }
}
