// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Asks one view about thousands of ids in one `eth_call`. It is never deployed. scan.ts is the other end.
contract Finder {
    enum Keep {
        Answers,
        /// From here on, a bit for each id.
        NonZero,
        /// The answer is `account`. A range ends once its balance is met.
        Owned,
        /// The same, but a contract that can list the account's tokens is passed over.
        OwnedIfUnlisted
    }

    struct Scan {
        address target;
        /// The call, with room at its end for the id.
        bytes data;
        Keep keep;
        uint256 account;
        /// With no `ids`, it counts up from `first`.
        uint256 first;
        uint256 count;
        uint256[] ids;
    }

    /// It is written ahead of what a scan kept.
    struct Header {
        uint256 tried;
        uint256 failures;
        uint256 balance;
        bool isOver;
    }

    uint256 private constant GAS_PER_CALL = 500_000;
    /// A listed id is likely to exist, and an ERC721A walks back through its whole batch to find the owner.
    uint256 private constant GAS_PER_LISTED_ID = 3_000_000;
    /// A range is taken to be over once this much gas has gone on ids that have no answer.
    uint256 private constant MOST_GAS_WITHOUT_ANSWER = 2_000_000;
    /// What a constructor returns counts as code: at most 24,576 bytes, at up to 1,530 gas each.
    uint256 private constant MOST_WORDS = 760;
    uint256 private constant GAS_PER_WORD = 32 * 1_600;
    uint256 private constant UNKNOWN = type(uint64).max;

    /// The output ends early when gas or room runs out.
    constructor(Scan[] memory scans) {
        unchecked {
            uint256[] memory output = new uint256[](MOST_WORDS + 2);
            uint256 length;
            for (uint256 i; i < scans.length && gasleft() > reserveFor(length); i++) {
                uint256 start = length;
                Header memory header = begin(scans[i]);
                length = header.isOver ? start + 1 : run(scans[i], header, output, start + 1);
                output[start] = (header.balance << 128) | (header.isOver ? 1 << 96 : 0) | (header.failures << 64)
                    | (header.tried << 32) | (length - start);
            }
            assembly ("memory-safe") {
                return(add(output, 32), mul(length, 32))
            }
        }
    }

    function begin(Scan memory scan) private view returns (Header memory header) {
        header.balance = UNKNOWN;
        if (scan.keep < Keep.Owned) return header;
        (bool ok, uint256 balance) = ask(scan.target, abi.encodeWithSignature("balanceOf(address)", 0), scan.account, GAS_PER_CALL);
        if (ok && balance < UNKNOWN) header.balance = balance;
        if (scan.keep == Keep.Owned) return header;
        bytes memory list = abi.encodeWithSignature("tokenOfOwnerByIndex(address,uint256)", scan.account, 0);
        (bool isListed,) = ask(scan.target, list, 0, GAS_PER_CALL);
        header.isOver = isListed || header.balance == 0 || header.balance == UNKNOWN;
    }

    /// Gives the output's new length.
    function run(Scan memory scan, Header memory header, uint256[] memory output, uint256 length)
        private
        view
        returns (uint256)
    {
        unchecked {
            bool isRange = scan.ids.length == 0;
            uint256 missing = header.balance;
            uint256 reserve = reserveFor(length);
            uint256 gasAtAnswer = gasleft();
            uint256 tried;
            for (; tried < scan.count && !header.isOver && gasleft() > reserve; tried++) {
                (bool ok, uint256 answer) = isRange
                    ? ask(scan.target, scan.data, scan.first + tried, GAS_PER_CALL)
                    : ask(scan.target, scan.data, scan.ids[tried], allowanceAbove(reserve));
                // It may only have lacked gas, so it is left for the next request.
                if (!ok && !isRange && tried > 0 && gasleft() < reserve) break;
                if (scan.keep == Keep.Answers ? ok : tried % 256 == 0) reserve = reserveFor(++length);
                if (ok && (answer != 0 || scan.keep == Keep.Answers)) {
                    gasAtAnswer = gasleft();
                    if (scan.keep == Keep.Answers) {
                        output[length - 1] = answer;
                    } else if (answer == scan.account || scan.keep == Keep.NonZero) {
                        output[length - 1] |= 1 << (tried % 256);
                        header.isOver = --missing == 0 && isRange;
                    }
                } else {
                    if (!ok) header.failures++;
                    header.isOver = isRange && gasAtAnswer - gasleft() > MOST_GAS_WITHOUT_ANSWER;
                }
            }
            header.tried = tried;
            return length;
        }
    }

    function allowanceAbove(uint256 reserve) private view returns (uint256) {
        uint256 spare = gasleft() + GAS_PER_CALL - reserve;
        return spare < GAS_PER_LISTED_ID ? spare : GAS_PER_LISTED_ID;
    }

    function ask(address target, bytes memory data, uint256 id, uint256 allowance)
        private
        view
        returns (bool ok, uint256 answer)
    {
        assembly ("memory-safe") {
            mstore(add(data, mload(data)), id)
            ok := staticcall(allowance, target, add(data, 32), mload(data), 0, 32)
            ok := and(ok, gt(returndatasize(), 31))
            answer := mload(0)
        }
    }

    /// The gas that must be left to go on: for a scan's first calls, and to return the output.
    function reserveFor(uint256 length) private pure returns (uint256) {
        unchecked {
            return length < MOST_WORDS ? 3 * GAS_PER_CALL + (length + 3) * GAS_PER_WORD : type(uint256).max;
        }
    }
}
