// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Coin} from "./Coin.sol";
import {NftSale} from "./NftSale.sol";

/// Its views promise a full refund in a currency that they do not name. `behave` sets what it really does.
contract TrickyNft is NftSale {
    enum Behaviour {
        Honest,
        PaysNothing,
        SkipsInSilence,
        PaysAFifth,
        PaysTheSeller,
        PaysWithLittleGas,
        RefusesContracts,
        OnlyForTheBuyer,
        Reverts
    }

    uint256 private immutable window;
    Behaviour private behaviour;
    bytes private revertData;
    mapping(uint256 => address) private buyerOf;
    mapping(uint256 => uint256) public refundDeadlineOf;
    mapping(uint256 => bool) private isUsed;

    constructor(address currency_, uint256 price_, uint256 window_) NftSale(currency_, price_) {
        window = window_;
    }

    receive() external payable {}

    function behave(Behaviour behaviour_) external onlySeller {
        behaviour = behaviour_;
    }

    function revertWith(bytes calldata data) external onlySeller {
        behaviour = Behaviour.Reverts;
        revertData = data;
    }

    function setDeadline(uint256 id, uint256 deadline) external onlySeller {
        refundDeadlineOf[id] = deadline;
    }

    /// A trial: the right to return is void once the token is used.
    function use(uint256 id) external {
        require(ownerOf(id) == msg.sender);
        isUsed[id] = true;
    }

    function refundOf(uint256 id) public view returns (uint256) {
        return isUsed[id] ? 0 : price;
    }

    function refund(uint256 id) public virtual {
        if (behaviour == Behaviour.SkipsInSilence) return;
        if (behaviour == Behaviour.Reverts) {
            bytes memory data = revertData;
            assembly {
                revert(add(data, 32), mload(data))
            }
        }
        require(block.timestamp <= refundDeadlineOf[id] && !isUsed[id], "Refund expired");
        require(behaviour != Behaviour.RefusesContracts || tx.origin == msg.sender, "No bots");
        require(behaviour != Behaviour.OnlyForTheBuyer || buyerOf[id] == msg.sender, "not init holder");
        takeBack(id);
        if (behaviour == Behaviour.PaysAFifth) pay(msg.sender, price / 5);
        else if (behaviour == Behaviour.PaysTheSeller) pay(seller, price);
        else if (behaviour == Behaviour.PaysWithLittleGas) payable(msg.sender).transfer(price);
        else if (behaviour != Behaviour.PaysNothing) pay(msg.sender, price);
    }

    function record(uint256 id) internal override {
        buyerOf[id] = msg.sender;
        refundDeadlineOf[id] = block.timestamp + window;
    }
}

/// Shows one kind of lock at a time, and gives no reason when one stops a return.
contract LockableNft is TrickyNft {
    bytes4 private lock;
    bool private stopsReturns;

    constructor(address c, uint256 p, uint256 w) TrickyNft(c, p, w) {}

    function setLock(bytes4 lock_, bool stopsReturns_) external onlySeller {
        (lock, stopsReturns) = (lock_, stopsReturns_);
    }

    function paused() external view returns (bool) {
        return lock == msg.sig;
    }

    function locked(uint256) external view returns (bool) {
        return lock == msg.sig;
    }

    function lockerOf(uint256) external view returns (address) {
        return lock == msg.sig ? seller : address(0);
    }

    function isFrozen(address) external view returns (bool) {
        return lock == msg.sig;
    }

    function getFrozenTokens(address) external view returns (uint256) {
        return lock == msg.sig ? 1 : 0;
    }

    function refund(uint256 id) public override {
        require(!stopsReturns);
        super.refund(id);
    }
}

/// Burns 1% of what a contract sends, and its log claims the whole amount.
contract FeeCoin is Coin {
    constructor() Coin("FEE", 18) {}

    function transfer(address to, uint256 amount) public override returns (bool) {
        super.transfer(to, amount);
        _burn(to, amount / 100);
        return true;
    }
}

/// An early token, whose symbol is a `bytes32` and whose transfers leave no log.
contract OldCoin {
    bytes32 public constant symbol = "MKR";
    uint256 public constant decimals = 8;
    mapping(address => uint256) public balanceOf;

    function mint(address to, uint256 amount) external {
        balanceOf[to] += amount;
    }

    function approve(address, uint256) external pure returns (bool) {
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return transferFrom(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}

/// A wallet that needs more than 2,300 gas to take a payment.
contract CountingWallet {
    uint256 private payments;

    receive() external payable {
        payments++;
    }

    function execute(address target, bytes calldata data) external payable {
        (bool ok,) = target.call{value: msg.value}(data);
        require(ok);
    }
}
