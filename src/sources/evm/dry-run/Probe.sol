// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Never deployed: a state override puts it at a spare address to observe, or at the buyer's to act in their name.
contract Probe {
    /// A view that gives one number. With no data, the target's own balance.
    struct BalanceQuery {
        address target;
        bytes data;
    }

    /// Cheap enough for a payment that comes with only 2,300 gas.
    receive() external payable {}

    /// A view that fails reads as 0, as `ownerOf` does for a burned token.
    function observe(BalanceQuery[] calldata queries) public view returns (uint256[] memory values) {
        values = new uint256[](queries.length);
        for (uint256 i; i < queries.length; i++) {
            (address target, bytes memory data) = (queries[i].target, queries[i].data);
            uint256 value = data.length == 0 ? target.balance : 0;
            assembly ("memory-safe") {
                if mload(data) {
                    let ok := staticcall(1000000, target, add(data, 32), mload(data), 0, 32)
                    if and(ok, gt(returndatasize(), 31)) { value := mload(0) }
                }
            }
            values[i] = value;
        }
    }

    function measure(address target, bytes calldata data, BalanceQuery[] calldata queries)
        external
        returns (uint256[] memory before, uint256[] memory afterwards)
    {
        before = observe(queries);
        require(succeeds(target, data));
        afterwards = observe(queries);
    }

    /// The greatest quantity up to `high` that the call accepts as its last argument, by bisection.
    function largest(address target, bytes memory data, uint256 high) external returns (uint256 low) {
        while (low < high) {
            uint256 middle = high - (high - low) / 2;
            assembly ("memory-safe") {
                mstore(add(data, mload(data)), middle)
            }
            (, bytes memory verdict) = address(this).call(abi.encodeCall(this.attempt, (target, data)));
            require(verdict.length == 1);
            if (verdict[0] != 0) low = middle;
            else high = middle - 1;
        }
    }

    /// Always reverts, which undoes the call, and gives its verdict as one byte.
    function attempt(address target, bytes calldata data) external {
        bool ok = succeeds(target, data);
        assembly ("memory-safe") {
            mstore8(0, ok)
            revert(0, 1)
        }
    }

    function succeeds(address target, bytes memory data) private returns (bool ok) {
        assembly ("memory-safe") {
            ok := call(gas(), target, 0, add(data, 32), mload(data), 0, 0)
        }
    }
}
