// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Contracts that no known view describes: some refund under names of their own, and some only look as if they did.

import {ERC1967Proxy} from "@openzeppelin/contracts/proxy/ERC1967/ERC1967Proxy.sol";
import {BeaconProxy} from "@openzeppelin/contracts/proxy/beacon/BeaconProxy.sol";
import {Proxy} from "@openzeppelin/contracts/proxy/Proxy.sol";
import {ERC1155} from "@openzeppelin/contracts/token/ERC1155/ERC1155.sol";
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {ReentrancyGuard} from "@openzeppelin/contracts/utils/ReentrancyGuard.sol";
import {NftSale} from "./NftSale.sol";
import {SilentEscrow} from "./PublishedEscrow.sol";

/// It has a burn and a yield, and each call that `allow` switches on takes a token and pays for it.
contract OddNamesNft is NftSale {
    mapping(bytes4 => bool) private isAllowed;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function allow(bytes4 selector) external {
        isAllowed[selector] = true;
    }

    function burn(uint256 id) external {
        takeBack(id);
    }

    function harvest(uint256 id) external {
        pay(ownerOf(id), 1);
    }

    function sellBack(uint256 id) external {
        buyBack(id, msg.sender);
    }

    function redeem(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) buyBack(ids[i], msg.sender);
    }

    function exitTo(uint256 id, address to) external {
        buyBack(id, to);
    }

    function rageQuit(uint256 id) external {
        require(msg.sender == tx.origin);
        buyBack(id, msg.sender);
    }

    function buyBack(uint256 id, address to) private {
        require(isAllowed[msg.sig]);
        takeBack(id);
        pay(to, price);
    }
}

/// Its refund has a name of its own, and is shut until the seller opens it.
contract ShutNft is NftSale {
    string private refusal;

    constructor(address c, uint256 p, string memory refusal_) NftSale(c, p) {
        refusal = refusal_;
    }

    function moneyBack(uint256[] calldata ids) external {
        require(bytes(refusal).length == 0, refusal);
        for (uint256 i; i < ids.length; i++) takeBack(ids[i]);
        pay(msg.sender, price * ids.length);
    }

    /// As many mints do, it gives back what was paid too much.
    function mint() external payable {
        require(msg.value >= price, "Need to send more ETH");
        (bool ok,) = msg.sender.call{value: msg.value - price}("");
        require(ok, "Refund failed");
        issue();
    }
}

/// Once `allow` is called, `giveUp` gives a credit. `withdraw` pays the seller everything, and anyone else their credit.
contract OddCreditNft is ERC721("Odd", "ODD") {
    ERC20 private immutable coin;
    address private immutable seller = msg.sender;
    uint256 private credited;
    mapping(address => uint256) private credit;

    constructor(ERC20 coin_, address holder) {
        coin = coin_;
        _mint(holder, 1);
    }

    function allow() external {
        credited = 5;
    }

    function giveUp(uint256 id) external {
        require(ownerOf(id) == msg.sender);
        _burn(id);
        credit[msg.sender] += credited;
    }

    function withdraw() external {
        bool isEther = address(coin) == address(0);
        uint256 amount = credit[msg.sender];
        if (msg.sender == seller) amount = isEther ? address(this).balance : coin.balanceOf(address(this));
        credit[msg.sender] = 0;
        if (isEther) payable(msg.sender).transfer(amount);
        else coin.transfer(msg.sender, amount);
    }
}

/// It has a refund, and also a burn that pays nothing.
contract BurnableRefundNft is NftSale {
    uint256 public immutable refundEndTime = block.timestamp + 14 days;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function burn(uint256 id) external {
        takeBack(id);
    }

    function refund(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// As after a Dutch auction: part of the price comes back, and the token is kept.
contract RebateNft is NftSale {
    constructor(address c, uint256 p) NftSale(c, p) {}

    function claimRefund() external {
        require(balanceOf(msg.sender) > 0);
        pay(msg.sender, price / 10);
    }
}

/// Its views have other spellings, and its call another name.
contract SpelledNft is NftSale {
    mapping(uint256 => uint256) public refundEndTimeStamp;
    mapping(uint256 => bool) public isTokenRefunded;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function returnToken(uint256 id) external {
        require(block.timestamp < refundEndTimeStamp[id] && !isTokenRefunded[id]);
        isTokenRefunded[id] = true;
        _transfer(msg.sender, seller, id);
        pay(msg.sender, price);
    }

    function record(uint256 id) internal override {
        refundEndTimeStamp[id] = block.timestamp + 14 days;
    }
}

/// One deadline for the sale, and no flag or event. A returned token goes to the contract.
contract RestockingNft is NftSale {
    uint256 public immutable getRefundEndTime = block.timestamp + 14 days;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function getRefund(uint256[] calldata ids) external {
        for (uint256 i; i < ids.length; i++) _transfer(msg.sender, address(this), ids[i]);
        pay(msg.sender, price * ids.length);
    }
}

/// An upgrade of `RestockingNft` that keeps the old view, and gives each token a shorter window.
contract ShortenedNft is RestockingNft {
    constructor(address c, uint256 p) RestockingNft(c, p) {}

    function refundDeadlineOf(uint256) external view returns (uint256) {
        return getRefundEndTime - 7 days;
    }
}

/// Until its milestone fails it shows 0: for the deadline, or else for the quote.
contract MilestoneNft is NftSale {
    bool private immutable hidesDeadline;
    uint256 private immutable end = block.timestamp + 90 days;
    bool private hasFailed;

    constructor(address c, uint256 p, bool hidesDeadline_) NftSale(c, p) {
        hidesDeadline = hidesDeadline_;
    }

    function fail() external onlySeller {
        hasFailed = true;
    }

    function refundDeadlineOf(uint256 id) external view returns (uint256) {
        _requireOwned(id);
        return hasFailed || !hidesDeadline ? end : 0;
    }

    function refundOf(uint256) external view returns (uint256) {
        return hasFailed || hidesDeadline ? price : 0;
    }

    function refund(uint256 id) external {
        require(hasFailed);
        takeBack(id);
        pay(msg.sender, price);
    }
}

contract MilestoneToken is ERC20("Share", "SHARE") {
    bool private immutable hidesDeadline;
    uint256 private immutable end = block.timestamp + 90 days;

    constructor(address backer, bool hidesDeadline_) {
        hidesDeadline = hidesDeadline_;
        _mint(backer, 1e18);
    }

    function refundDeadlineOf(address) external view returns (uint256) {
        return hidesDeadline ? 0 : end;
    }

    function refundOf(address backer) external view returns (uint256) {
        return hidesDeadline ? balanceOf(backer) : 0;
    }
}

/// It shows a backer nothing at all until its milestone fails.
contract BlankMilestoneToken is ERC20("Share", "SHARE") {
    uint256 private failedAt;

    constructor(address backer) {
        _mint(backer, 1e18);
    }

    function refundDeadlineOf(address) external view returns (uint256) {
        return failedAt == 0 ? 0 : failedAt + 30 days;
    }
}

/// Its call has a listed name, and is only a burn.
contract RentalNft is ERC721("Rental", "RENT") {
    constructor(address renter) {
        _mint(renter, 1);
    }

    function returnToken(uint256 id) external {
        _burn(id);
    }
}

/// Its view answers only the token's owner, and only token 7 may be returned.
contract OneInManyNft is NftSale {
    uint256 public immutable refundEndTime = block.timestamp + 14 days;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function canBeRefunded(uint256 id) external view returns (bool) {
        return msg.sender == _ownerOf(id) && id == 7;
    }
}

/// Its deadline is 0 to all but the token's owner.
contract PrivateDeadlineNft is NftSale {
    uint256 private immutable end = block.timestamp + 14 days;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function getRefundDeadline(uint256 id) external view returns (uint256) {
        return msg.sender == _ownerOf(id) ? end : 0;
    }
}

/// It has no views, and the buyer holds three of id 1.
contract ReturnableEdition is ERC1155("") {
    constructor(address buyer) {
        _mint(buyer, 1, 3, "");
    }

    function returnToken(uint256 id, uint256 amount) external {
        _burn(msg.sender, id, amount);
        payable(msg.sender).transfer(amount * 0.5 ether);
    }
}

contract SlotProxy is ERC1967Proxy {
    constructor(address code) ERC1967Proxy(code, abi.encodeWithSignature("name()")) {}
}

contract FixedBeacon {
    address public implementation;

    constructor(address code) {
        implementation = code;
    }
}

contract ProxyByBeacon is BeaconProxy {
    constructor(address code) BeaconProxy(address(new FixedBeacon(code)), "") {}
}

/// It looks each function up, and has no list of its facets.
contract OpaqueRouter is Proxy {
    address private immutable usual;
    mapping(bytes4 => address) private facets;

    constructor(address code) {
        usual = code;
    }

    function _implementation() internal view override returns (address) {
        return facets[msg.sig] == address(0) ? usual : facets[msg.sig];
    }
}

contract ListedRouter is OpaqueRouter {
    address private immutable facet;

    constructor(address code) OpaqueRouter(code) {
        facet = code;
    }

    function facetAddresses() external view returns (address[] memory all) {
        all = new address[](1);
        all[0] = facet;
    }
}

/// An ERC-5528 payment token with no `decimals()` or `symbol()`.
contract UnmarkedEscrowCoin {
    event Transfer(address indexed from, address indexed to, uint256 amount);

    mapping(address => uint256) public balanceOf;

    function fund(SilentEscrow escrow, uint256 amount) external {
        escrow.escrowFund(msg.sender, amount);
        balanceOf[address(escrow)] += amount;
    }

    function escrowRefund(SilentEscrow escrow, uint256 amount) external returns (bool) {
        escrow.escrowRefund(msg.sender, amount);
        balanceOf[address(escrow)] -= amount;
        balanceOf[msg.sender] += amount;
        emit Transfer(address(escrow), msg.sender, amount);
        return true;
    }
}

/// Once its event is cancelled, its call takes all that the caller holds of an id.
contract EditionTicket is ERC1155("") {
    bool private isOff;

    constructor(address buyer) {
        _mint(buyer, 1, 2, "");
    }

    function cancelEvent() external {
        isOff = true;
    }

    function refund(uint256 id) external {
        require(isOff, "Event not cancelled");
        uint256 amount = balanceOf(msg.sender, id);
        _burn(msg.sender, id, amount);
        payable(msg.sender).transfer(amount * 0.5 ether);
    }
}

/// Its refund has a name of its own and a guard against re-entry, and is shut. With no text it uses a custom error.
contract GuardedShutNft is NftSale, ReentrancyGuard {
    error RefundNotActive();

    string private refusal;

    constructor(address c, uint256 p, string memory refusal_) NftSale(c, p) {
        refusal = refusal_;
    }

    function moneyBack(uint256) external nonReentrant {
        if (bytes(refusal).length == 0) revert RefundNotActive();
        revert(refusal);
    }
}

/// Its refund has a name of its own, wants a reason, and is not for tokens that were given away.
contract GiftsAndSalesNft is NftSale {
    mapping(uint256 => bool) private isGift;

    constructor(address c, uint256 p) NftSale(c, p) {}

    function gift() external {
        isGift[issue()] = true;
    }

    function handBack(uint256 id, string calldata reason) external {
        require(!isGift[id] && bytes(reason).length > 0);
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Too small a balance is only an underflow, as in Solmate's coins.
contract UnderflowCoin {
    event Transfer(address indexed from, address indexed to, uint256 amount);

    mapping(address => uint256) public balanceOf;

    function mint(address to, uint256 amount) external {
        balanceOf[to] += amount;
    }

    function approve(address, uint256) external {}

    function transfer(address to, uint256 amount) external returns (bool) {
        return transferFrom(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
        return true;
    }
}
