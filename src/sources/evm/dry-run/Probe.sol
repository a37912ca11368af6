// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Never deployed. A state override puts it at a spare address, and a proxy to it at each account that it acts for.
/// A script is a row of entries: the sender (20 bytes), the target (20), the data's length (3) and the data.
/// An entry with no sender is a view that gives one number or, with no data, the target's own balance.
contract Probe {
    /// Cheap enough for a payment that comes with only 2,300 gas.
    receive() external payable {}

    /// Accepts any token: each standard's hook must answer with its own selector.
    fallback(bytes calldata) external returns (bytes memory) {
        return abi.encode(msg.sig);
    }

    /// Runs each script from the same state. When gas runs low it stops, and gives fewer results.
    function run(bytes[] calldata scripts, uint256 gasEach)
        external
        returns (uint256 number, uint256 timestamp, bytes[] memory results)
    {
        results = new bytes[](scripts.length);
        uint256 count;
        for (; count < scripts.length && (count == 0 || gasleft() > 2 * gasEach); count++) {
            (, results[count]) = address(this).call{gas: gasEach}(abi.encodeCall(this.attempt, scripts[count]));
        }
        assembly ("memory-safe") {
            mstore(results, count)
        }
        return (block.number, block.timestamp, results);
    }

    /// The greatest number up to `high` with which the script passes, as its last word.
    function largest(bytes memory script, uint256 high) external returns (uint256 low) {
        while (low < high) {
            uint256 middle = high - (high - low) / 2;
            assembly ("memory-safe") {
                mstore(add(script, mload(script)), middle)
            }
            (, bytes memory result) = address(this).call(abi.encodeCall(this.attempt, script));
            if (abi.decode(result, (bool))) low = middle;
            else high = middle - 1;
        }
    }

    /// Always reverts, which undoes the script, with: whether it passed, its views' answers, and why it did not.
    function attempt(bytes calldata script) external {
        uint256[] memory values = new uint256[](script.length / 43);
        uint256 count;
        bool passed = true;
        bytes memory reason;
        while (passed && script.length > 0) {
            address from = address(bytes20(script));
            address to = address(bytes20(script[20:]));
            uint256 end = 43 + uint256(uint24(bytes3(script[40:])));
            if (from == address(0)) values[count++] = answer(to, script[43:end]);
            else (passed, reason) = from.call(abi.encodeCall(this.act, (to, script[43:end])));
            script = script[end:];
        }
        assembly ("memory-safe") {
            mstore(values, count)
        }
        bytes memory result = abi.encode(passed, values, reason);
        assembly ("memory-safe") {
            revert(add(result, 32), mload(result))
        }
    }

    /// Makes a call in this address's name, and passes on the start of its revert.
    function act(address to, bytes memory data) external {
        assembly {
            if iszero(call(gas(), to, 0, add(data, 32), mload(data), 0, 0)) {
                let size := returndatasize()
                if gt(size, 612) { size := 612 }
                returndatacopy(0, 0, size)
                revert(0, size)
            }
        }
    }

    /// A view that fails reads as 0, as `ownerOf` does for a burned token.
    function answer(address target, bytes memory data) private view returns (uint256 value) {
        if (data.length == 0) return target.balance;
        assembly ("memory-safe") {
            let ok := staticcall(1000000, target, add(data, 32), mload(data), 0, 32)
            if and(ok, gt(returndatasize(), 31)) { value := mload(0) }
        }
    }
}
