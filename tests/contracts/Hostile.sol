// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {NftSale} from "./NftSale.sol";
import {TimedNft} from "./TimedNft.sol";

contract GasBurner {
    fallback() external {
        while (true) {}
    }
}

contract ReturnBomb {
    fallback() external {
        assembly {
            return(0, 1000000)
        }
    }
}

contract CatchAll {
    fallback(bytes calldata) external returns (bytes memory) {
        return abi.encode(block.timestamp + 1 days);
    }
}

contract EmptyFallback {
    fallback() external {}
}

/// A real token whose deadline view goes wrong in a way of the seller's choosing, for every id or for one.
contract SpoiledNft is NftSale {
    enum Fault {
        BurnsGas,
        ReturnsAMegabyte,
        ReturnsThreeBytes,
        ReturnsNoise,
        Reverts,
        IsCostly
    }

    Fault private immutable fault;
    uint256 private immutable onlyId;
    uint256 private immutable deadline = block.timestamp + 14 days;

    constructor(Fault fault_, uint256 onlyId_) NftSale(address(0), 0) {
        (fault, onlyId) = (fault_, onlyId_);
    }

    function refundDeadlineOf(uint256 id) external view returns (uint256) {
        if (onlyId != 0 && id != onlyId) return deadline;
        while (fault == Fault.BurnsGas) {}
        require(fault != Fault.Reverts, "Go away");
        if (fault == Fault.ReturnsNoise) return uint256(keccak256(abi.encode(id)));
        if (fault == Fault.IsCostly) {
            uint256 start = gasleft();
            while (start - gasleft() < 400_000) {}
            return deadline;
        }
        uint256 size = fault == Fault.ReturnsAMegabyte ? 1_000_000 : 3;
        assembly {
            return(0, size)
        }
    }
}

/// An honest contract whose fallback logs, which in a static call burns all the gas.
contract LoggingFallbackNft is TimedNft {
    event Called();

    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    fallback() external {
        emit Called();
    }
}

contract SilentFallbackNft is TimedNft {
    constructor(address c, uint256 p, uint64 w) TimedNft(c, p, w) {}

    fallback() external {}
}

contract UpgradeableProxy {
    bytes32 private constant SLOT = keccak256("implementation");

    constructor(address implementation) {
        upgradeTo(implementation);
    }

    function upgradeTo(address implementation) public {
        bytes32 slot = SLOT;
        assembly {
            sstore(slot, implementation)
        }
    }

    fallback() external payable {
        bytes32 slot = SLOT;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), sload(slot), 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

/// Every id is sold, each to its own owner with its own deadline, so that a long list needs no minting.
contract SoldOutNft {
    uint256 private immutable start = block.timestamp;

    function ownerOf(uint256 id) external pure returns (address) {
        return address(uint160(uint256(keccak256(abi.encode(id)))));
    }

    function refundDeadlineOf(uint256 id) public view returns (uint256) {
        return start + 1 days + id;
    }

    function refundOf(uint256) public pure returns (uint256) {
        return 0.5 ether;
    }

    function refundable(uint256 id) external view returns (address, uint256, uint256) {
        return (address(0), refundOf(id), refundDeadlineOf(id));
    }
}
