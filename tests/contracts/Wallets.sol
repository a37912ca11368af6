// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC1155Holder} from "@openzeppelin/contracts/token/ERC1155/utils/ERC1155Holder.sol";

/// Smart accounts as a dapp sees them: their calls and their events. Anyone may use them, as they check no signature.
contract SmartAccount is ERC1155Holder {
    receive() external payable {}

    function execute(address target, uint256 value, bytes calldata data) external payable {
        (bool ok,) = target.call{value: value}(data);
        require(ok, "Call failed");
    }

    function executeAll(address[] calldata targets, bytes[] calldata data) external {
        for (uint256 i; i < targets.length; i++) {
            (bool ok,) = targets[i].call(data[i]);
            require(ok, "Call failed");
        }
    }

    /// Succeeds whatever becomes of the call, and reports nothing.
    function attempt(address target, bytes calldata data) external returns (bool ok) {
        (ok,) = target.call(data);
    }

    /// Keeps the call for other signers.
    function propose(address, bytes calldata) external {}
}

/// Reports each transaction under a hash of its own, as a Safe does.
contract SafeAccount is SmartAccount {
    event ExecutionSuccess(bytes32 txHash, uint256 payment);
    event ExecutionFailure(bytes32 txHash, uint256 payment);

    function execTransaction(bytes32 txHash, address target, bytes calldata data) external {
        (bool ok,) = target.call(data);
        if (ok) emit ExecutionSuccess(txHash, 0);
        else emit ExecutionFailure(txHash, 0);
    }
}

/// Runs many accounts' operations in one transaction, and reports each as ERC-4337 does.
contract BundleEntryPoint {
    struct Operation {
        bytes32 id;
        SmartAccount sender;
        address target;
        bytes data;
    }

    event UserOperationEvent(
        bytes32 indexed userOpHash,
        address indexed sender,
        address indexed paymaster,
        uint256 nonce,
        bool success,
        uint256 actualGasCost,
        uint256 actualGasUsed
    );

    function handleOps(Operation[] calldata operations) external {
        for (uint256 i; i < operations.length; i++) {
            Operation calldata each = operations[i];
            (bool ok,) = address(each.sender).call(abi.encodeCall(SmartAccount.execute, (each.target, 0, each.data)));
            emit UserOperationEvent(each.id, address(each.sender), msg.sender, 0, ok, 0, 0);
        }
    }
}
