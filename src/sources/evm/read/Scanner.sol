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
        /// The selector of the token's `ownerOf` or `balanceOf`; 0 for no token.
        bytes4 holding;
    }

    // Other contracts' errors, which are only looked for.
    error RefundNotActive();
    error RefundsNotActive();
    error RefundNotOpen();
    error RefundsNotOpen();
    error RefundNotEnabled();
    error RefundsNotEnabled();
    error RefundsDisabled();
    error RefundNotAvailable();
    error RefundNotAllowed();
    error EventNotCancelled();
    error ERC20InsufficientBalance(address, uint256, uint256);
    error SafeERC20FailedOperation(address);
    error InsufficientBalance();
    error TransferFailed();

    // What came of an attempt, as bits.
    uint256 private constant PASSED = 1;
    uint256 private constant TOOK = 2;
    uint256 private constant LACKED_COINS = 4;

    // What a call that a scan reports does.
    uint8 private constant TAKES = 0;
    uint8 private constant TAKES_AND_PAYS = 1;
    uint8 private constant REFUSES_REFUND = 2;

    uint256 private constant ALLOWANCE = 1_500_000;
    uint256 private constant SHAPES = 5;
    uint256 private constant STATIC_ALLOWANCE = 12_000;
    bytes4 private constant OWNER_OF = bytes4(keccak256("ownerOf(uint256)"));
    bytes4 private constant TRANSFER_FROM = bytes4(keccak256("transferFrom(address,address,uint256)"));
    bytes4 private constant BURN = bytes4(keccak256("burn(uint256)"));

    /// Each job is a call to `scan`, `attempt` or `pointers`. Those for which there was no gas left give nothing.
    function run(bytes[] calldata jobs) external returns (bytes[] memory results) {
        results = new bytes[](jobs.length);
        for (uint256 i; i < jobs.length && gasleft() > 2 * ALLOWANCE; i++) {
            (, results[i]) = address(this).call{gas: gasleft() - ALLOWANCE / 2}(jobs[i]);
        }
    }

    /// Gives whether all the target's code was found, its selectors, and the calls among them that may be refunds.
    function scan(address target, Holder memory holder, address[] calldata candidates) external {
        (Selectors.Search memory search, bool isResolved) = Selectors.list(target, candidates);
        bytes memory selectors = search.selectors;
        bytes memory result = abi.encodePacked(isResolved, uint16(selectors.length), selectors);
        if (holder.holding == 0) end(result);
        result = tryAll(target, selectors, holder, result);
        if (holder.account == tx.origin || !search.readsOrigin) end(result);

        // Many contracts serve only the transaction's sender, so the token is tried in those hands too.
        bytes memory transfer = abi.encodeWithSelector(TRANSFER_FROM, holder.account, tx.origin, holder.id);
        (bool moved,) = act(holder.account, target, transfer);
        holder.account = tx.origin;
        end(moved ? tryAll(target, selectors, holder, result) : result);
    }

    /// Gives the cost of calling a function that no contract has.
    function miss(address target) external view {
        (, uint256 cost) = Selectors.costOf(target, 0x9d3c71e5);
        end(abi.encode(cost));
    }

    /// Gives the bits, the ether gained, and the start of the call's reply. `approval` goes to the token first, if any.
    function attempt(Holder memory holder, address token, bytes memory approval, address target, bytes memory data)
        external
    {
        if (approval.length > 0) act(holder.account, token, approval);
        uint256 held = holdingOf(token, holder);
        uint256 balance = holder.account.balance;
        (bool ok, bytes memory reply) = act(holder.account, target, data);
        uint256 bits;
        if (ok) {
            uint256 left = holdingOf(token, holder);
            bits = (holder.holding == OWNER_OF ? left != held : left < held) ? PASSED | TOOK : PASSED;
        } else if (isFailedPayment(reply) && holder.holding != 0) {
            // A call that wants payment, as a mint does, fails a stranger in the same way.
            (, bytes memory strangers) = target.call{gas: ALLOWANCE}(data);
            if (bytes4(strangers) != bytes4(reply) || !isFailedPayment(strangers)) bits = LACKED_COINS;
        }
        end(abi.encodePacked(bits, holder.account.balance - balance, reply));
    }

    /// Gives each target's place, with a contract that its storage names where proxies do. Each must be an `Actor`.
    function pointers(address[] calldata targets) external view {
        uint256[7] memory slots = [
            uint256(keccak256("eip1967.proxy.implementation")) - 1,
            uint256(keccak256("eip1967.proxy.beacon")) - 1,
            uint256(keccak256("org.zeppelinos.proxy.implementation")),
            uint256(keccak256("PROXIABLE")),
            0,
            1,
            2
        ];
        bytes memory found = hex"00";
        for (uint256 place; place < targets.length; place++) {
            for (uint256 i; i < slots.length; i++) {
                address named = address(uint160(read(targets[place], abi.encode(slots[i]))));
                if (named != address(0) && named.code.length > 0) found = abi.encodePacked(found, uint8(place), named);
            }
        }
        end(found);
    }

    /// Adds a record for each call that may be a refund: what it does, its length, and the call.
    /// A selector that needs no second try is blanked.
    function tryAll(address target, bytes memory selectors, Holder memory holder, bytes memory result)
        private
        returns (bytes memory)
    {
        // These warm what most calls read.
        holdingOf(target, holder);
        read(target, abi.encodeWithSignature("owner()"));
        bytes[SHAPES] memory shapes = [
            // A function ignores the words that it has no use for, so these fit most ways to name one token.
            abi.encode(holder.id, 1, 0),
            abi.encode(64, 128, 1, holder.id, 1, 1),
            abi.encode(holder.account, holder.id, 1),
            abi.encode(holder.id, holder.account, 0),
            abi.encode(holder.id, "reason")
        ];
        unchecked {
            for (uint256 at; at < selectors.length; at += 4) {
                bytes4 selector = bytes4(bytes32(Selectors.wordAt(selectors, at)));
                if (selector == 0 || isStandard(selector)) continue;
                for (uint256 shape; shape < (selector == BURN ? 1 : SHAPES); shape++) {
                    (bool mayWrite, bool isView) = tryStatic(holder.account, target, selector, shapes[shape]);
                    if (isView) break;
                    if (!mayWrite) {
                        if (namesRefund(lastReply())) result = addRefuser(result, selector);
                        continue;
                    }
                    bytes memory data = bytes.concat(selector, shapes[shape]);
                    (, bytes memory outcome) =
                        address(this).call(abi.encodeCall(this.attempt, (holder, target, "", target, data)));
                    if (outcome.length == 0) end("");
                    uint256 bits = Selectors.wordAt(outcome, 0);
                    // A guard against re-entry writes first, so only a real call gets as far as the refusal.
                    if (bits == 0 && namesRefund(replyOf(outcome))) result = addRefuser(result, selector);
                    if (bits < TOOK) continue;
                    bool pays = bits == LACKED_COINS || Selectors.wordAt(outcome, 32) > 0;
                    result = abi.encodePacked(result, pays ? TAKES_AND_PAYS : TAKES, uint8(data.length), data);
                    for (uint256 i; i < 4; i++) selectors[at + i] = 0;
                }
            }
        }
        return result;
    }

    /// In a static call a write burns all the gas. Most calls are views or are refused, and end long before that.
    function tryStatic(address account, address target, bytes4 selector, bytes memory words)
        private
        view
        returns (bool mayWrite, bool isView)
    {
        uint256 cost;
        assembly ("memory-safe") {
            let data := mload(64)
            mstore(data, target)
            mstore(add(data, 32), selector)
            for { let at := 0 } lt(at, mload(words)) { at := add(at, 32) } {
                mstore(add(data, add(36, at)), mload(add(words, add(32, at))))
            }
            cost := gas()
            let ok := staticcall(STATIC_ALLOWANCE, account, data, add(36, mload(words)), 0, 0)
            cost := sub(cost, gas())
            isView := and(ok, gt(returndatasize(), 0))
        }
        mayWrite = cost > STATIC_ALLOWANCE * 3 / 4;
    }

    function addRefuser(bytes memory result, bytes4 selector) private pure returns (bytes memory) {
        return abi.encodePacked(result, REFUSES_REFUND, uint8(4), selector);
    }

    /// Good only until memory is next used.
    function lastReply() private pure returns (bytes memory reply) {
        assembly ("memory-safe") {
            if lt(returndatasize(), 200) {
                reply := mload(64)
                mstore(reply, returndatasize())
                returndatacopy(add(reply, 32), 0, returndatasize())
            }
        }
    }

    /// The last part of what `attempt` gives. It overwrites the ether gained.
    function replyOf(bytes memory outcome) private pure returns (bytes memory reply) {
        assembly ("memory-safe") {
            reply := add(outcome, 64)
            mstore(reply, sub(mload(outcome), 64))
        }
    }

    /// A refund that is shut for now shows in no other way.
    function namesRefund(bytes memory reply) private pure returns (bool) {
        if (reply.length != 4) return hasWord(reply, "REFUND");
        bytes4 id = bytes4(reply);
        return id == RefundNotActive.selector || id == RefundsNotActive.selector || id == RefundNotOpen.selector
            || id == RefundsNotOpen.selector || id == RefundNotEnabled.selector || id == RefundsNotEnabled.selector
            || id == RefundsDisabled.selector || id == RefundNotAvailable.selector || id == RefundNotAllowed.selector
            || id == EventNotCancelled.selector;
    }

    /// The ways in which coins, and the libraries that send them, say that a balance is too small.
    function isFailedPayment(bytes memory reply) private pure returns (bool) {
        bytes4 id = bytes4(reply);
        bool isUnderflow = id == bytes4(keccak256("Panic(uint256)")) && Selectors.wordAt(reply, 4) == 0x11;
        return isUnderflow || id == ERC20InsufficientBalance.selector || id == SafeERC20FailedOperation.selector
            || id == InsufficientBalance.selector || id == TransferFailed.selector || hasWord(reply, "BALANC")
            || hasWord(reply, "FAILED");
    }

    /// Whether an error's text, which starts at byte 68, has these letters. The mask makes a letter upper case.
    function hasWord(bytes memory reply, bytes6 word) private pure returns (bool) {
        for (uint256 at = 69; (at = Selectors.find(reply, at + 1, uint8(word[2]), 0xdf)) < reply.length;) {
            if (bytes6(bytes32(Selectors.wordAt(reply, at - 2))) & 0xdfdfdfdfdfdf == word) return true;
        }
        return false;
    }

    function holdingOf(address token, Holder memory holder) private view returns (uint256) {
        if (holder.holding == 0) return 0;
        uint256 first = holder.holding == OWNER_OF ? holder.id : uint160(holder.account);
        return read(token, abi.encodeWithSelector(holder.holding, first, holder.id));
    }

    /// The views, transfers and approvals of ERC-721 and Ownable, which nearly every collection has.
    function isStandard(bytes4 selector) private pure returns (bool) {
        uint256 some = 0x01ffc9a7_06fdde03_081812fc_095ea7b3_23b872dd_42842e0e_6352211e_70a08231;
        uint256 more = 0x95d89b41_a22cb465_b88d4fde_c87b56dd_e985e9c5_18160ddd_8da5cb5b_f2fde38b;
        for (; some != 0; (some, more) = (some >> 32, more >> 32)) {
            if (uint32(some) == uint32(selector) || uint32(more) == uint32(selector)) return true;
        }
        return false;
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
            let ok := staticcall(ALLOWANCE, target, add(data, 32), mload(data), 0, 32)
            if and(ok, gt(returndatasize(), 31)) { value := mload(0) }
        }
    }

    function end(bytes memory result) private pure {
        assembly ("memory-safe") {
            revert(add(result, 32), mload(result))
        }
    }
}
