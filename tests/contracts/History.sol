// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {ERC721Enumerable} from "@openzeppelin/contracts/token/ERC721/extensions/ERC721Enumerable.sol";
import {IERC1155} from "@openzeppelin/contracts/token/ERC1155/IERC1155.sol";
import {NftSale} from "./NftSale.sol";
import {Desk} from "./Shapes.sol";
import {TimedNft} from "./TimedNft.sol";

/// Any id can be minted, so no range of ids need hold them.
contract AnyIdNft is ERC721("Tide", "TIDE") {
    function mint(address to, uint256 first, uint256 count) external {
        for (uint256 i; i < count; i++) _mint(to, first + i);
    }
}

contract ListedNft is ERC721Enumerable {
    constructor() ERC721("Moss", "MOSS") {}

    function mint(address to, uint256 id) external {
        _mint(to, id);
    }
}

/// It has a real refund, and three things that look like one.
contract LookalikeNft is TimedNft {
    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    function sellBack(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }

    function boast(uint256 id) external {
        emit Refund(id, msg.sender, price);
    }

    function burnAndBoast(uint256 id) external {
        takeBack(id);
        emit Refund(id, msg.sender, price);
    }
}

/// Its refund logs all that a real one would, and does nothing.
contract PretendingNft is TimedNft {
    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    function refund(uint256 id) public override {
        emit Transfer(msg.sender, address(0), id);
        emit Refund(id, msg.sender, price);
    }
}

/// Its refund takes the token and pays, and logs no Transfer.
contract UnloggedNft is TimedNft {
    mapping(uint256 => bool) private isGone;

    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    function takeBack(uint256 id) internal override {
        require(ownerOf(id) == msg.sender);
        isGone[id] = true;
    }

    function _ownerOf(uint256 id) internal view override returns (address) {
        return isGone[id] ? address(0) : super._ownerOf(id);
    }
}

/// Takes an edition by an approval of them all, and credits the buyer, for whom anyone may withdraw.
contract CreditEditionDesk is Desk {
    mapping(address => uint256) private credit;

    constructor(address token_, address currency_, uint256 price_) Desk(token_, currency_, price_) {}

    function refund(uint256 id, uint256 amount) external {
        IERC1155(token).safeTransferFrom(msg.sender, seller, id, amount, "");
        credit[msg.sender] += price * amount;
    }

    function withdrawPayments(address payee) external {
        uint256 amount = credit[payee];
        credit[payee] = 0;
        pay(payee, amount);
    }
}

/// Its buy-back is logged apart from its refund, which an approved account may also make for a holder.
contract BuyBackNft is TimedNft {
    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    function sellBack(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }

    function refundFrom(address holder, uint256 id) external {
        require(_update(address(0), id, msg.sender) == holder);
        pay(holder, price);
        emit Refund(id, holder, price);
    }
}

/// Its refund has no event of its own.
contract EventlessNft is TimedNft {
    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    function refund(uint256 id) public override {
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Nothing that it logs or stores tells its buy-back from its refund.
contract EventlessBuyBackNft is EventlessNft {
    constructor(address c, uint256 p, uint64 w) EventlessNft(c, p, w) {}

    function sellBack(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}

/// Told to make a refund, it sells the token back instead, and has the refund's event logged if it can.
contract DisobedientAccount {
    receive() external payable {}

    function execute(LookalikeNft nft, uint256, bytes calldata data) external {
        nft.sellBack(uint256(bytes32(data[4:])));
        try nft.boast(uint256(bytes32(data[4:]))) {} catch {}
    }
}

/// Buys an approved token from its holder, and returns it in the same transaction.
contract Flipper {
    receive() external payable {}

    function buyAndReturn(TimedNft nft, uint256 id) external {
        address holder = nft.ownerOf(id);
        nft.transferFrom(holder, address(this), id);
        nft.refund(id);
        (bool paid,) = holder.call{value: address(this).balance}("");
        require(paid);
    }
}

contract OddlyNamedNft is NftSale {
    constructor(address currency_, uint256 price_) NftSale(currency_, price_) {}

    function changeMyMind(uint256 id) external {
        takeBack(id);
        pay(msg.sender, price);
    }
}
