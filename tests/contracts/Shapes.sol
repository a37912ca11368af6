// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Refunds as people deploy them, beyond the standards. A zero currency is ether.

import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {IERC721} from "@openzeppelin/contracts/token/ERC721/IERC721.sol";
import {Escrow} from "./Escrow.sol";
import {NftSale} from "./NftSale.sol";

/// Always refundable, with no view to say so.
contract Ticket is NftSale {
    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function refundTicket(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}

abstract contract Cancellable is NftSale {
    bool internal isOff;

    function cancelEvent() external onlySeller {
        isOff = true;
    }
}

/// Refundable only once the event is cancelled.
contract EventTicket is Cancellable {
    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function refund(uint256 id) external {
        require(isOff, "Event not cancelled");
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Once the event is cancelled it pays for all of an account's tickets, which stay in the wallet.
contract KeptTicket is Cancellable {
    mapping(address => bool) public hasRefunded;

    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function claimRefund() external {
        require(isOff, "Event not cancelled");
        require(!hasRefunded[msg.sender], "Already refunded");
        require(balanceOf(msg.sender) > 0, "Not token owner");
        hasRefunded[msg.sender] = true;
        pay(msg.sender, price * balanceOf(msg.sender));
    }
}

/// Refundable for a day, and again once the event is cancelled.
contract DatedTicket is Cancellable {
    uint256 public immutable refundDeadline = block.timestamp + 1 days;

    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function refundTicket(uint256 id) external {
        require(isOff || block.timestamp <= refundDeadline, "Too late");
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Its flag is false for every token until the event is cancelled.
contract FlaggedTicket is Cancellable {
    uint256 public immutable refundDeadline = block.timestamp + 30 days;

    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function canBeRefunded(uint256) external view returns (bool) {
        return isOff;
    }

    function refund(uint256 id) external {
        require(isOff, "Event not cancelled");
        takeBack(id);
        pay(msg.sender, price);
    }
}

abstract contract Raise is Escrow {
    uint256 internal immutable goal;
    uint256 internal immutable end;
    uint256 internal raised;
    mapping(address => uint256) internal paid;

    constructor(address currency_, uint256 goal_, uint256 duration) Escrow(currency_) {
        goal = goal_;
        end = block.timestamp + duration;
    }

    function contribute(uint256 amount) external payable {
        require(block.timestamp <= end, "Closed");
        collect(amount);
        paid[msg.sender] += amount;
        raised += amount;
    }

    function payBack(address backer) internal {
        uint256 amount = paid[backer];
        paid[backer] = 0;
        pay(backer, amount);
    }
}

/// No token and no views: a backer is paid back once the goal is missed.
contract Presale is Raise {
    constructor(address currency_, uint256 goal_, uint256 duration) Raise(currency_, goal_, duration) {}

    function refund() external {
        require(block.timestamp > end && raised < goal, "Goal not missed");
        require(paid[msg.sender] > 0, "Nothing to refund");
        payBack(msg.sender);
    }
}

/// It must be finalized first, and then pays a stranger nothing without reverting.
contract Crowdsale is Raise {
    bool public finalized;

    constructor(address currency_, uint256 goal_, uint256 duration) Raise(currency_, goal_, duration) {}

    function closingTime() external view returns (uint256) {
        return end;
    }

    function goalReached() public view returns (bool) {
        return raised >= goal;
    }

    function finalize() external {
        require(block.timestamp > end, "Not closed");
        finalized = true;
    }

    function claimRefund(address backer) external {
        require(finalized, "Not finalized");
        require(!goalReached(), "Goal reached");
        payBack(backer);
    }
}

/// It shows its goal and the sum raised. Its flag is set only on request, and paying the seller empties the sum.
contract LazyPresale is Presale {
    bool public goalReached;
    uint256 private paidOut;

    constructor(address currency_, uint256 goal_, uint256 duration) Presale(currency_, goal_, duration) {}

    function deadline() external view returns (uint256) {
        return end;
    }

    function softCap() external view returns (uint256) {
        return goal;
    }

    function totalRaised() external view returns (uint256) {
        return raised - paidOut;
    }

    function payOut() external onlySeller {
        paidOut = raised;
    }
}

/// Whatever it raised, it pays back once it is cancelled.
contract CancellablePresale is Raise {
    bool public cancelled;

    constructor(address currency_, uint256 goal_, uint256 duration) Raise(currency_, goal_, duration) {}

    function deadline() external view returns (uint256) {
        return end;
    }

    function goalReached() external view returns (bool) {
        return raised >= goal;
    }

    function cancel() external onlySeller {
        cancelled = true;
    }

    function refund() external {
        require(cancelled, "Not cancelled");
        payBack(msg.sender);
    }
}

/// It pays back what the seller has not collected a month after its end.
contract LapsingPresale is Raise {
    constructor(address currency_, uint256 goal_, uint256 duration) Raise(currency_, goal_, duration) {}

    function deadline() external view returns (uint256) {
        return end;
    }

    function goalReached() external view returns (bool) {
        return raised >= goal;
    }

    function refund() external {
        require(block.timestamp > end + 30 days, "Too early");
        payBack(msg.sender);
    }
}

/// These three have no refund of their own, and nothing on them points to a desk.
contract BareNft is NftSale {
    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}
}

contract BareEdition is ERC1155("") {
    function mint(address to, uint256 id, uint256 amount) external {
        _mint(to, id, amount, "");
    }
}

contract BareToken is ERC20("Bare", "BARE") {
    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}

/// A second contract that takes an approved token and pays for it. Send it the money first.
abstract contract Desk is Escrow {
    address internal immutable token;
    uint256 public immutable price;

    constructor(address token_, address currency_, uint256 price_) Escrow(currency_) {
        token = token_;
        price = price_;
    }

    receive() external payable {}
}

contract NftDesk is Desk {
    constructor(address token_, address currency_, uint256 price_) Desk(token_, currency_, price_) {}

    function claimRefund(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) IERC721(token).transferFrom(msg.sender, seller, ids[i]);
        pay(msg.sender, price * ids.length);
    }
}

contract EditionDesk is Desk {
    constructor(address token_, address currency_, uint256 price_) Desk(token_, currency_, price_) {}

    function refund(uint256 id, uint256 amount) external {
        ERC1155(token).safeTransferFrom(msg.sender, seller, id, amount, "");
        pay(msg.sender, price * amount);
    }
}

/// Its price is for one whole token, and it has a deadline.
contract TokenDesk is Desk {
    uint256 public immutable refundDeadlineOf = block.timestamp + 14 days;

    constructor(address token_, address currency_, uint256 price_) Desk(token_, currency_, price_) {}

    function refund(uint256 amount) external {
        require(block.timestamp < refundDeadlineOf, "Refund expired");
        ERC20(token).transferFrom(msg.sender, seller, amount);
        pay(msg.sender, price * amount / 1e18);
    }
}

/// A return credits the buyer, who then withdraws.
contract CreditNft is NftSale {
    uint256 public immutable refundEndTime;
    mapping(address => uint256) internal credit;

    constructor(address currency_, uint256 price_, uint256 window) NftSale(currency_, price_) {
        refundEndTime = block.timestamp + window;
    }

    function refund(uint256 id) external {
        require(block.timestamp <= refundEndTime, "Refund expired");
        takeBack(id);
        credit[msg.sender] += price;
    }

    function withdrawPayments(address payee) external {
        uint256 amount = credit[payee];
        credit[payee] = 0;
        pay(payee, amount);
    }
}

/// The credit is a wei less for each second since the sale began. Its list call passes over a token that is barred.
contract FadingCreditNft is CreditNft {
    uint256 private immutable start = block.timestamp;
    mapping(uint256 => bool) private isBarred;

    constructor(address currency_, uint256 price_, uint256 window) CreditNft(currency_, price_, window) {}

    function bar(uint256 id) external {
        isBarred[id] = true;
    }

    function pricePaid(uint256) external view returns (uint256) {
        return price;
    }

    function giveBack(uint256 id) external {
        takeBack(id);
        credit[msg.sender] += price - (block.timestamp - start);
    }

    function giveBackAll(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) {
            if (isBarred[ids[i]]) continue;
            takeBack(ids[i]);
            credit[msg.sender] += price;
        }
    }
}

/// A return is asked for, and claimed after a delay. The token goes at the first step, or else at the second.
contract RequestNft is NftSale {
    uint256 internal immutable delay;
    bool internal immutable takesAtOnce;
    mapping(uint256 => address) internal askedBy;
    mapping(uint256 => uint256) internal dueAt;

    constructor(address currency_, uint256 price_, uint256 delay_, bool takesAtOnce_) NftSale(currency_, price_) {
        delay = delay_;
        takesAtOnce = takesAtOnce_;
    }

    function requestRefund(uint256 id) external {
        require(ownerOf(id) == msg.sender, "Not token owner");
        require(askedBy[id] != msg.sender, "Already requested");
        if (takesAtOnce) _transfer(msg.sender, address(this), id);
        askedBy[id] = msg.sender;
        dueAt[id] = block.timestamp + delay;
    }

    function claimRefund(uint256 id) external {
        require(askedBy[id] == msg.sender, "No request");
        require(block.timestamp >= dueAt[id], "Too early");
        delete askedBy[id];
        if (takesAtOnce) _burn(id);
        else takeBack(id);
        pay(msg.sender, price);
    }
}

/// A request burns the token. Three days on, a call that names no item pays for all of the account's.
contract CooldownNft is NftSale {
    mapping(address => uint256) private credit;
    mapping(address => uint256) private dueAt;

    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function requestRefund(uint256 id) external {
        takeBack(id);
        credit[msg.sender] += price;
        dueAt[msg.sender] = block.timestamp + 3 days;
    }

    function claimRefund() external {
        uint256 amount = credit[msg.sender];
        require(amount > 0, "Nothing to claim");
        require(block.timestamp >= dueAt[msg.sender], "Too early");
        credit[msg.sender] = 0;
        pay(msg.sender, amount);
    }
}

/// Its first token is refunded by a credit, and the others at once.
contract MixedNft is NftSale {
    uint256 public immutable refundEndTime = block.timestamp + 14 days;
    mapping(address => uint256) private credit;

    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function refund(uint256 id) external {
        takeBack(id);
        if (id == 1) credit[msg.sender] += price;
        else pay(msg.sender, price);
    }

    function withdrawPayments(address payee) external {
        uint256 amount = credit[payee];
        credit[payee] = 0;
        pay(payee, amount);
    }
}

interface ILock {
    function initialize(address, uint256, address, uint256, uint256, string calldata) external;
}

/// Stands where Unlock Protocol's factory does. It answers 0 to all that a lock asks, so there is no protocol fee.
contract LockFactory {
    function setUp(ILock lock, address manager, uint256 duration, address currency, uint256 price) external {
        lock.initialize(manager, duration, currency, price, 1000, "Members");
    }

    fallback(bytes calldata) external returns (bytes memory) {
        return abi.encode(0, 0);
    }
}

/// A plain payment is a contribution, so every call that it has no function for writes.
contract FallbackPresale is Presale {
    constructor(address currency_, uint256 goal_, uint256 duration) Presale(currency_, goal_, duration) {}

    fallback() external payable {
        paid[msg.sender] += msg.value;
    }
}
