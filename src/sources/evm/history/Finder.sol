// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Asks one view about thousands of ids in one `eth_call`, and returns only the ids that matter. It is never deployed.
/// scan.ts is the other end.
contract Finder {
    struct Scan {
        address target;
        /// The call, with room at its end for the id.
        bytes data;
        /// Keeps each answer itself, in place of its id.
        bool keepsAnswers;
        /// Keeps an id that gets this answer or, if it is 0, any other.
        uint256 wanted;
        /// With no `ids`, it counts up from `first`.
        uint256 first;
        uint256 count;
        uint256[] ids;
    }

    uint256 private constant GAS_PER_CALL = 500_000;
    /// A range is taken to be over once this much gas has gone on ids that have no answer.
    uint256 private constant PATIENCE = 2_000_000;
    /// What a constructor returns counts as code: at most 24,576 bytes, at up to 1,530 gas each.
    uint256 private constant MOST_WORDS = 760;
    uint256 private constant GAS_PER_WORD = 32 * 1_600;

    /// Each scan writes a header, and then what it kept. The output ends early when gas or room runs out.
    constructor(Scan[] memory scans) {
        unchecked {
            uint256[] memory output = new uint256[](MOST_WORDS + 2);
            uint256 length;
            for (uint256 i; i < scans.length && hasRoom(length); i++) length = run(scans[i], output, length);
            assembly ("memory-safe") {
                return(add(output, 32), mul(length, 32))
            }
        }
    }

    function run(Scan memory scan, uint256[] memory output, uint256 start) private view returns (uint256 length) {
        unchecked {
            length = start + 1;
            bool isRange = scan.ids.length == 0;
            uint256 gasAtAnswer = gasleft();
            uint256 failures;
            uint256 tried;
            uint256 isOver;
            for (; tried < scan.count && isOver == 0 && hasRoom(length); tried++) {
                uint256 id = isRange ? scan.first + tried : scan.ids[tried];
                (bool ok, uint256 answer) = ask(scan.target, scan.data, id);
                if (ok && (scan.keepsAnswers || answer != 0)) {
                    gasAtAnswer = gasleft();
                    if (scan.keepsAnswers) output[length++] = answer;
                    else if (scan.wanted == 0 || answer == scan.wanted) output[length++] = id;
                    continue;
                }
                if (!ok) failures++;
                if (isRange && gasAtAnswer - gasleft() > PATIENCE) isOver = 1;
            }
            output[start] = (isOver << 96) | (failures << 64) | (tried << 32) | (length - start - 1);
        }
    }

    function ask(address target, bytes memory data, uint256 id) private view returns (bool ok, uint256 answer) {
        assembly ("memory-safe") {
            mstore(add(data, mload(data)), id)
            ok := staticcall(GAS_PER_CALL, target, add(data, 32), mload(data), 0, 32)
            ok := and(ok, gt(returndatasize(), 31))
            answer := mload(0)
        }
    }

    function hasRoom(uint256 length) private view returns (bool) {
        unchecked {
            return length < MOST_WORDS && gasleft() > GAS_PER_CALL + (length + 3) * GAS_PER_WORD;
        }
    }
}
