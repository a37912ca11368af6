// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Selectors} from "./Selectors.sol";

/// Never deployed: a state override puts it at a spare address, and an `Actor` at each holder's. Every piece of work
/// ends in a revert that carries its result, so that the next starts from the same state. scanner.ts is the other end.
contract Scanner {
    struct Holder {
        address account;
        /// The token's id, or a quantity of a fungible token.
        uint256 id;
        /// A view of the token that gives the id's owner, or the account's balance.
        bytes holding;
    }

    struct Subject {
        address target;
        /// Addresses that may hold the code behind it.
        address[] leads;
        Holder[] holders;
    }

    struct Attempt {
        address account;
        address token;
        /// A call to the token that comes first, if any.
        bytes approval;
        bytes holding;
        address target;
        bytes data;
    }

    // What came of an attempt, as bits.
    uint256 private constant PASSED = 1;
    uint256 private constant TOOK = 2;
    uint256 private constant LACKED_COINS = 4;

    uint256 private constant ALLOWANCE = 1_500_000;
    uint256 private constant SHAPES = 4;
    bytes4 private constant BURN = bytes4(keccak256("burn(uint256)"));

    /// Each job is a call to `survey`, `attempt` or `pointers`. Those for which there was no gas left give nothing.
    function run(bytes[] calldata jobs) external returns (bytes[] memory results) {
        results = new bytes[](jobs.length);
        for (uint256 i; i < jobs.length && gasleft() > 2 * ALLOWANCE; i++) {
            (, results[i]) = address(this).call{gas: gasleft() - ALLOWANCE / 2}(jobs[i]);
        }
    }

    /// Gives the target's selectors, and the calls among them that take a holder's token.
    function survey(Subject calldata subject) external {
        (bytes memory selectors, bool isResolved) = Selectors.list(subject.target, subject.leads);
        bytes memory takers;
        for (uint256 i; i < subject.holders.length; i++) {
            Holder memory holder = subject.holders[i];
            takers = tryAll(subject.target, selectors, holder, i, takers);
            if (holder.account == tx.origin) continue;
            // Many contracts serve only the transaction's sender, so the token is tried in those hands too.
            bytes memory transfer = abi.encodeWithSelector(0x23b872dd, holder.account, tx.origin, holder.id);
            (bool moved,) = act(holder.account, subject.target, transfer);
            holder.account = tx.origin;
            if (moved) takers = tryAll(subject.target, selectors, holder, i, takers);
        }
        end(abi.encode(isResolved, selectors, takers));
    }

    /// Gives the cost of calling a function that no contract has.
    function miss(address target) external view {
        (, uint256 cost) = Selectors.costOf(target, 0x9d3c71e5);
        end(abi.encode(cost));
    }

    /// Gives the bits, the ether gained, and the start of the call's reply.
    function attempt(Attempt calldata it) external {
        if (it.approval.length > 0) act(it.account, it.token, it.approval);
        uint256 held = read(it.token, it.holding);
        uint256 balance = it.account.balance;
        (bool ok, bytes memory reply) = act(it.account, it.target, it.data);
        uint256 bits = lacksCoins(it.target, reply) ? LACKED_COINS : 0;
        if (ok) {
            uint256 left = read(it.token, it.holding);
            bits = (held == uint160(it.account) ? left != held : left < held) ? PASSED | TOOK : PASSED;
        }
        end(abi.encode(bits, it.account.balance - balance, reply));
    }

    /// Gives the contracts that the target's storage names where proxies keep them. The target must be an `Actor`.
    function pointers(address target) external view {
        uint256[7] memory slots = [
            uint256(keccak256("eip1967.proxy.implementation")) - 1,
            uint256(keccak256("eip1967.proxy.beacon")) - 1,
            uint256(keccak256("org.zeppelinos.proxy.implementation")),
            uint256(keccak256("PROXIABLE")),
            0,
            1,
            2
        ];
        bytes memory found;
        for (uint256 i; i < slots.length; i++) {
            address named = address(uint160(read(target, abi.encode(slots[i]))));
            if (named.code.length > 0) found = abi.encodePacked(found, named);
        }
        end(abi.encode(found));
    }

    /// Adds a record for each call that takes the token: the holder's place, whether it pays for sure, and the call.
    function tryAll(address target, bytes memory selectors, Holder memory holder, uint256 place, bytes memory takers)
        private
        returns (bytes memory)
    {
        Attempt memory it = Attempt(holder.account, target, "", holder.holding, target, "");
        for (uint256 at; at < selectors.length; at += 4) {
            bytes4 selector = bytes4(bytes32(Selectors.wordAt(selectors, at)));
            if (isStandard(selector)) continue;
            for (uint256 shape; shape < (selector == BURN ? 1 : SHAPES); shape++) {
                it.data = abi.encodePacked(selector, argumentsOf(shape, holder));
                (, bytes memory outcome) = address(this).call(abi.encodeCall(this.attempt, (it)));
                if (outcome.length == 0) end("");
                uint256 bits = Selectors.wordAt(outcome, 0);
                if (bits < TOOK) continue;
                bool pays = bits == LACKED_COINS || Selectors.wordAt(outcome, 32) > 0;
                takers = abi.encodePacked(takers, uint8(place), pays, it.data);
            }
        }
        return takers;
    }

    /// A function ignores the words that it has no use for, so these four fit most ways to name one token.
    function argumentsOf(uint256 shape, Holder memory holder) private pure returns (bytes memory) {
        if (shape == 0) return abi.encode(holder.id, 1, 0, 0, 0, 0);
        if (shape == 1) return abi.encode(64, 128, 1, holder.id, 1, 1);
        if (shape == 2) return abi.encode(holder.account, holder.id, 1, 0, 0, 0);
        return abi.encode(holder.id, holder.account, 0, 0, 0, 0);
    }

    /// The views, transfers and approvals of ERC-721, which every collection has.
    function isStandard(bytes4 selector) private pure returns (bool) {
        uint256[2] memory words = [
            0x01ffc9a7_06fdde03_081812fc_095ea7b3_23b872dd_42842e0e_6352211e_70a08231,
            0x95d89b41_a22cb465_b88d4fde_c87b56dd_e985e9c5_18160ddd_8da5cb5b_f2fde38b
        ];
        unchecked {
            for (uint256 i; i < 16; i++) if (uint32(words[i / 8] >> (i % 8 * 32)) == uint32(selector)) return true;
        }
        return false;
    }

    /// The target tried to pay in an ERC-20 of which it has too little.
    function lacksCoins(address target, bytes memory reply) private pure returns (bool) {
        if (reply.length < 100) return false;
        if (bytes4(reply) == 0xe450d38c) return Selectors.wordAt(reply, 4) == uint160(target);
        return bytes32(Selectors.wordAt(reply, 68)) == "ERC20: transfer amount exceeds b";
    }

    /// Every call gets its whole allowance, or the job gives nothing.
    function act(address account, address target, bytes memory data) private returns (bool ok, bytes memory reply) {
        if (gasleft() < ALLOWANCE + ALLOWANCE / 8) end("");
        (ok, reply) = account.call{gas: ALLOWANCE}(abi.encodePacked(uint256(uint160(target)), data));
        assembly ("memory-safe") {
            if gt(mload(reply), 512) { mstore(reply, 512) }
        }
    }

    /// A view that fails reads as 0, as `ownerOf` does for a burned token.
    function read(address target, bytes memory data) private view returns (uint256 value) {
        assembly ("memory-safe") {
            if mload(data) {
                let ok := staticcall(ALLOWANCE, target, add(data, 32), mload(data), 0, 32)
                if and(ok, gt(returndatasize(), 31)) { value := mload(0) }
            }
        }
    }

    function end(bytes memory result) private pure {
        assembly ("memory-safe") {
            revert(add(result, 32), mload(result))
        }
    }
}
