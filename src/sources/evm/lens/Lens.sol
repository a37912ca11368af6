// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Calls views of many contracts in one `eth_call`, and is never deployed: its constructor returns the answers.
/// It knows no dialect. Both directions are streams of numbers, each a length byte and then that many bytes;
/// codec.ts is the other end.
contract Lens {
    struct ViewCall {
        bytes data;
        uint256 flags;
        /// Which argument is the token's id, counted from 1.
        uint256 idAt;
        uint256 words;
        uint256 field;
        /// A set of view calls whose answer makes this one needless.
        uint256 unless;
    }

    struct Run {
        uint256 cursor;
        bytes output;
        uint256 length;
        bytes reply;
        uint256 gasCap;
        ViewCall[] viewCalls;
        uint256 lastCurrency;
        uint256 lastCost;
        // The rest describes the contract at hand.
        address target;
        uint256 miss;
        uint256 missCost;
        uint256 present;
        uint256 answeredInRow;
    }

    // A view call's flags.
    uint256 private constant TEXT = 1;
    uint256 private constant NAMES_CURRENCY = 2;
    uint256 private constant WRITES = 4;

    // Each record of the output is a code and a number. A lower code is the index of the view call answered.
    uint256 private constant FAILED = 240;
    uint256 private constant CONTRACT = 241;
    uint256 private constant ROW = 242;
    uint256 private constant STARVED = 243;
    uint256 private constant CURRENCY = 244;
    uint256 private constant DECIMALS = 245;
    uint256 private constant SYMBOL = 246;
    uint256 private constant HEAD = 247;

    // How a contract treats a function that it does not have.
    uint256 private constant REFUSES = 0;
    uint256 private constant BURNS_GAS = 1;
    uint256 private constant ANSWERS = 2;
    uint256 private constant NO_CODE = 3;

    uint256 private constant OUT_OF_GAS = type(uint256).max;
    /// What a constructor returns counts as code: at most 24,576 bytes, at 200 gas each.
    uint256 private constant OUTPUT_LIMIT = 24_576;
    uint256 private constant REPLY_LIMIT = 512;
    uint256 private constant COLD_READ = 1_000;

    constructor(bytes memory input) {
        unchecked {
            Run memory run;
            uint256 end;
            assembly ("memory-safe") {
                mstore(run, add(input, 32))
                end := add(mload(run), mload(input))
            }
            run.output = new bytes(OUTPUT_LIMIT + 64);
            run.reply = new bytes(REPLY_LIMIT);
            // This code comes first, because returned code must not begin with 0xEF.
            write(run, HEAD, (block.chainid << 128) | (block.number << 64) | block.timestamp);

            run.gasCap = next(run);
            uint256 anchors = next(run);
            uint256 holders = next(run);
            uint256 perId = next(run);
            run.viewCalls = new ViewCall[](next(run));
            for (uint256 i; i < run.viewCalls.length; i++) run.viewCalls[i] = nextViewCall(run);
            while (run.cursor < end) visit(run, anchors, holders, perId);
            finish(run);
        }
    }

    /// Sets of view calls are bit masks. `anchors` give a dialect away, and `holders` answer for an id that exists.
    function visit(Run memory run, uint256 anchors, uint256 holders, uint256 perId) private view {
        unchecked {
            run.target = address(uint160(next(run)));
            run.present = 0;
            uint256 wanted = next(run);
            uint256 count = next(run);
            uint256 behavior = learnMiss(run);
            // With it goes a fingerprint. An upgrade behind a proxy nearly always changes what a miss costs.
            write(run, CONTRACT, uint256(uint24(uint256(run.target.codehash) + run.missCost)) << 8 | behavior);

            bool going = behavior < ANSWERS && askAll(run, wanted & ~perId, 0);
            // A view may look absent for some ids only, so it is dropped once a few real tokens have gone without it.
            uint256 patience = behavior == BURNS_GAS ? 1 : 4;
            for (; count > 0; count--) {
                uint256 id = next(run);
                going = going && askAll(run, wanted & perId, id);
                bool counts = behavior == BURNS_GAS || (run.present & anchors != 0 && run.answeredInRow & holders != 0);
                if (counts && --patience == 0) wanted &= run.present;
            }
        }
    }

    /// Calls a function that no contract has. Whatever later ends the same way is absent too.
    function learnMiss(Run memory run) private view returns (uint256) {
        if (run.target.code.length == 0) return NO_CODE;
        bytes memory nonsense = abi.encodeWithSelector(0x9d3c71e5, 0, 0);
        (bool ok, uint256 size, uint256 ending) = ask(run, run.target, nonsense, run.gasCap);
        run.miss = ending;
        run.missCost = run.gasCap;
        if (ending == OUT_OF_GAS) return BURNS_GAS;
        // Again, since the first call also paid for warming up; by a new name, since a router looks each one up.
        nonsense[0] = 0x9e;
        ask(run, run.target, nonsense, run.gasCap);
        run.missCost = run.lastCost;
        return ok && size > 0 ? ANSWERS : REFUSES;
    }

    /// Writes one row. False if a view ran out of gas, which ends this contract's turn.
    function askAll(Run memory run, uint256 wanted, uint256 id) private view returns (bool) {
        unchecked {
            run.answeredInRow = 0;
            for (uint256 i; wanted >> i != 0; i++) {
                if ((wanted >> i) & 1 == 0) continue;
                ViewCall memory viewCall = run.viewCalls[i];
                if (run.answeredInRow & viewCall.unless != 0) continue;
                if (viewCall.idAt != 0) setArgument(viewCall.data, viewCall.idAt, id);
                // A function that writes burns all the gas of a static call, so it is given less.
                bool writes = viewCall.flags & WRITES != 0;
                (bool ok, uint256 size, uint256 ending) =
                    ask(run, run.target, viewCall.data, writes ? run.gasCap / 4 : run.gasCap);
                // One that reverts with no reason is told from a miss by having read some state first.
                if (ending == run.miss && run.lastCost <= run.missCost + COLD_READ) continue;
                if (ending == OUT_OF_GAS && !writes) {
                    write(run, STARVED, i);
                    return false;
                }
                run.present |= 1 << i;
                record(run, i, ok, size);
            }
            write(run, ROW, 0);
            return true;
        }
    }

    function record(Run memory run, uint256 index, bool ok, uint256 size) private view {
        unchecked {
            ViewCall memory viewCall = run.viewCalls[index];
            bool isText = viewCall.flags & TEXT != 0;
            if (!ok || !(isText ? holdsText(size) : size == viewCall.words * 32)) return write(run, FAILED, index);
            uint256 value = isText ? text(run, size) : word(run, viewCall.field);
            write(run, index, value);
            run.answeredInRow |= 1 << index;
            if (viewCall.flags & NAMES_CURRENCY != 0 && value != 0 && value != run.lastCurrency) describe(run, value);
        }
    }

    function describe(Run memory run, uint256 currency) private view {
        run.lastCurrency = currency;
        write(run, CURRENCY, currency);
        address token = address(uint160(currency));
        (bool ok, uint256 size,) = ask(run, token, abi.encodeWithSignature("decimals()"), run.gasCap);
        if (ok && size == 32) write(run, DECIMALS, word(run, 0));
        (ok, size,) = ask(run, token, abi.encodeWithSignature("symbol()"), run.gasCap);
        if (ok && holdsText(size)) write(run, SYMBOL, text(run, size));
    }

    /// Every call gets its whole allowance or is not made: the output ends early, and the caller asks for the rest.
    /// `ending` tells outcomes apart by success, size and error selector.
    function ask(Run memory run, address target, bytes memory data, uint256 allowance)
        private
        view
        returns (bool ok, uint256 size, uint256 ending)
    {
        unchecked {
            uint256 gasBefore = gasleft();
            if (gasBefore < allowance + allowance / 32 + run.length * 200 + 100_000) finish(run);
            bytes memory reply = run.reply;
            assembly ("memory-safe") {
                mstore(add(reply, 32), 0)
                ok := staticcall(allowance, target, add(data, 32), mload(data), add(reply, 32), REPLY_LIMIT)
                size := returndatasize()
                ending := or(shl(64, size), or(shl(32, ok), shr(224, mload(add(reply, 32)))))
            }
            run.lastCost = gasBefore - gasleft();
            // Not all of it: each proxy on the way keeps a 64th back.
            if (run.lastCost > allowance - allowance / 8) return (false, 0, OUT_OF_GAS);
        }
    }

    function holdsText(uint256 size) private pure returns (bool) {
        return size == 32 || (size >= 96 && size <= REPLY_LIMIT);
    }

    /// A `bytes32`, or the first 32 bytes of a `string`.
    function text(Run memory run, uint256 size) private pure returns (uint256) {
        return word(run, size == 32 ? 0 : 2);
    }

    function word(Run memory run, uint256 index) private pure returns (uint256 value) {
        bytes memory reply = run.reply;
        assembly ("memory-safe") {
            value := mload(add(add(reply, 32), mul(index, 32)))
        }
    }

    function setArgument(bytes memory data, uint256 position, uint256 value) private pure {
        assembly ("memory-safe") {
            mstore(add(add(data, 4), mul(position, 32)), value)
        }
    }

    function nextViewCall(Run memory run) private pure returns (ViewCall memory viewCall) {
        unchecked {
            // A byte each for `unless` (from 1), the flags, the id's place, the words, the field and the argument count.
            uint256 shape = next(run);
            bytes memory data = new bytes(4 + 32 * uint8(shape));
            // Then the signature as text. Hashing it here keeps Keccak out of the page's bundle.
            assembly ("memory-safe") {
                let start := add(mload(run), 1)
                let size := byte(0, mload(mload(run)))
                mstore(add(data, 32), shl(224, shr(224, keccak256(start, size))))
                mstore(run, add(start, size))
            }
            for (uint256 i = 1; i <= uint8(shape); i++) setArgument(data, i, next(run));
            uint256 unless = (1 << (shape >> 40)) >> 1;
            return ViewCall(data, uint8(shape >> 32), uint8(shape >> 24), uint8(shape >> 16), uint8(shape >> 8), unless);
        }
    }

    function next(Run memory run) private pure returns (uint256 value) {
        assembly ("memory-safe") {
            let cursor := mload(run)
            let size := byte(0, mload(cursor))
            value := shr(sub(256, mul(size, 8)), mload(add(cursor, 1)))
            mstore(run, add(cursor, add(size, 1)))
        }
    }

    function write(Run memory run, uint256 code, uint256 value) private pure {
        if (run.length > OUTPUT_LIMIT - 34) finish(run);
        (bytes memory output, uint256 length) = (run.output, run.length);
        assembly ("memory-safe") {
            let size := 0
            for { let rest := value } rest { rest := shr(8, rest) } { size := add(size, 1) }
            let cursor := add(add(output, 32), length)
            mstore8(cursor, code)
            mstore8(add(cursor, 1), size)
            mstore(add(cursor, 2), shl(sub(256, mul(size, 8)), value))
            length := add(length, add(size, 2))
        }
        run.length = length;
    }

    function finish(Run memory run) private pure {
        (bytes memory output, uint256 length) = (run.output, run.length);
        assembly ("memory-safe") {
            return(add(output, 32), length)
        }
    }
}
