// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Lists the functions of a contract, and of the code that it forwards calls to. Its user must have `miss`.
library Selectors {
    struct Search {
        address target;
        bytes selectors;
        /// What a call that the target has no function for costs, with all that has been looked at warm.
        uint256 missCost;
        uint256 candidatesLeft;
        bool hasCodeBehind;
        bool delegates;
        bool readsOrigin;
    }

    uint256 private constant ONES = type(uint256).max / 255;
    /// For the selectors, in bytes.
    uint256 private constant ROOM = 4_096;
    /// Less than what any cold access adds, and what one to an account costs.
    uint256 private constant COLD = 1_000;
    uint256 private constant COLD_ACCOUNT = 2_500;

    /// Call it in a frame in which nothing has been touched yet. `candidates` may hold the code behind the target.
    function list(address target, address[] calldata candidates) internal view returns (Search memory search, bool) {
        bytes memory code = target.code;
        search = Search(target, new bytes(ROOM), costOfMiss(target), 64, false, false, false);
        assembly ("memory-safe") {
            mstore(mload(add(search, 32)), 0)
        }
        addSelectors(search, code);
        if (search.missCost < COLD_ACCOUNT) return (search, true);

        follow(search, code);
        for (uint256 i; i < candidates.length; i++) consider(search, candidates[i]);
        return (search, !search.delegates || addFacets(search) || isWhole(search));
    }

    /// Whether the target forwards its calls only to code that was found, and looks no function up in storage.
    function isWhole(Search memory search) private view returns (bool) {
        // `isApprovedForAll` or `allowance`. They come late in a dispatcher, and warm all that every call reads.
        (bool ok, uint256 cost) = costOfWarm(search.target, 0xe985e9c5);
        if (!ok) (ok, cost) = costOfWarm(search.target, 0xdd62ed3e);
        if (!ok) return search.hasCodeBehind;
        uint256 missCost = costOfMiss(search.target);
        return missCost < cost + 300 && (search.hasCodeBehind || missCost + COLD > search.missCost);
    }

    /// A diamond lists the code behind it.
    function addFacets(Search memory search) private view returns (bool) {
        (bool ok, bytes memory reply) = search.target.staticcall{gas: 1e6}(abi.encodeWithSignature("facetAddresses()"));
        if (!ok || reply.length < 96) return false;
        for (uint256 at = 64; at < reply.length; at += 32) {
            addSelectors(search, address(uint160(wordAt(reply, at))).code);
        }
        return true;
    }

    /// A selector is a PUSH3 or PUSH4 that is compared at once. A false one costs only a call that finds nothing.
    function addSelectors(Search memory search, bytes memory code) private pure {
        unchecked {
            for (uint256 at = find(code, 0, 0x62, 0xfe); at < code.length; at = find(code, at + 1, 0x62, 0xfe)) {
                uint256 word = wordAt(code, at);
                uint256 bits = ((word >> 248) - 0x5f) * 8;
                uint256 rest = word << (8 + bits);
                // Between the two may come a DUP or a SWAP, or old Vyper's load of the selector from memory.
                if (rest >> 253 == 4) rest <<= 8;
                else if (rest >> 232 == 0x600051) rest <<= 24;
                uint256 opcode = rest >> 248;
                // EQ, XOR or SUB.
                if (opcode != 0x14 && opcode != 0x18 && opcode != 0x03) continue;
                bytes memory selectors = search.selectors;
                assembly ("memory-safe") {
                    let length := mload(selectors)
                    mstore(add(add(selectors, 32), length), shl(224, shr(sub(256, bits), shl(8, word))))
                    mstore(selectors, add(length, 4))
                }
                if (selectors.length > ROOM - 32) revert();
            }
            // ORIGIN, unless it is part of a jump's address, a small number or a text.
            for (uint256 at = find(code, 2, 0x32, 0xff); at < code.length; at = find(code, at + 1, 0x32, 0xff)) {
                bytes32 near = bytes32(wordAt(code, at - 2));
                bool isData = near[0] == 0x61 || near[1] == 0x61 || near[1] == 0x60 || near[1] == 0x31;
                // It is masked or compared at once.
                bytes1 next = near[3];
                bool isUsed =
                    next == 0x33 || next == 0x14 || next == 0x18 || next == 0x03 || next == 0x60 || next == 0x73;
                if (!isData && (isUsed || next >> 5 == 0x04)) search.readsOrigin = true;
            }
        }
    }

    /// Looks for a DELEGATECALL, and at each address in the code: a PUSH20, or a PUSH32 as an immutable is.
    function follow(Search memory search, bytes memory code) private view {
        unchecked {
            for (uint256 at = find(code, 2, 0xf4, 0xff); at < code.length; at = find(code, at + 1, 0xf4, 0xff)) {
                // It comes after GAS, or GAS and SUB.
                if (code[at - 1] == 0x5a || code[at - 2] == 0x5a) search.delegates = true;
            }
            for (uint256 at = find(code, 0, 0x73, 0xf3); at < code.length; at = find(code, at + 1, 0x73, 0xf3)) {
                uint256 word = wordAt(code, at + 1);
                if (code[at] == 0x73) word >>= 96;
                else if (code[at] != 0x7f) continue;
                if (word < type(uint160).max) consider(search, address(uint160(word)));
            }
        }
    }

    /// Code is behind the target if warming it up makes a miss cheaper.
    function consider(Search memory search, address candidate) private view {
        if (search.candidatesLeft == 0 || candidate.code.length == 0) return;
        search.candidatesLeft--;
        if (costOfMiss(search.target) + COLD > search.missCost) return;

        bytes memory code = candidate.code;
        addSelectors(search, code);
        // A beacon names the code in its turn.
        (bool ok, bytes memory reply) = candidate.staticcall{gas: 50_000}(abi.encodeWithSignature("implementation()"));
        search.missCost = costOfMiss(search.target);
        if (ok && reply.length == 32) consider(search, address(uint160(wordAt(reply, 0))));
        search.hasCodeBehind = true;
        // Only a short code can be a proxy behind a proxy, and a long one is costly to search.
        if (code.length < 4_000) follow(search, code);
    }

    /// Measured in a frame that is undone, so that it warms nothing.
    function costOfMiss(address target) private view returns (uint256) {
        (, bytes memory cost) = address(this).staticcall(abi.encodeWithSignature("miss(address)", target));
        return wordAt(cost, 0);
    }

    function costOfWarm(address target, bytes4 selector) private view returns (bool, uint256) {
        costOf(target, selector);
        return costOf(target, selector);
    }

    function costOf(address target, bytes4 selector) internal view returns (bool ok, uint256 cost) {
        bytes memory data = abi.encodeWithSelector(selector, 1, 2);
        assembly ("memory-safe") {
            cost := gas()
            ok := staticcall(100000, target, add(data, 32), mload(data), 0, 0)
            cost := sub(cost, gas())
        }
    }

    /// The next place whose byte, under the mask, has this value. It tests 32 bytes at a time.
    function find(bytes memory code, uint256 at, uint256 value, uint256 mask) internal pure returns (uint256) {
        unchecked {
            uint256 low = ONES * 0x7f;
            (value, mask) = (value * ONES, mask * ONES);
            for (; at < code.length; at += 32) {
                uint256 differences = (wordAt(code, at) & mask) ^ value;
                uint256 hits = ~(((differences & low) + low) | differences | low);
                if (hits == 0) continue;
                // Marks every byte after the first hit too, and counts the marks.
                for (uint256 shift = 8; shift < 256; shift <<= 1) hits |= hits >> shift;
                return at + 32 - (((hits >> 7) * ONES) >> 248);
            }
            return at;
        }
    }

    function wordAt(bytes memory data, uint256 at) internal pure returns (uint256 word) {
        assembly ("memory-safe") {
            word := mload(add(add(data, 32), at))
        }
    }
}
