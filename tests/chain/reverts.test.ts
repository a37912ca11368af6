import { encodeErrorResult, type Hex, maxUint256, parseAbi, parseAbiItem, toFunctionSelector } from "viem";
import { beforeAll, describe, expect, it } from "vitest";
import { startNode } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";

const evm = chainForFile();

/** A custom error if it ends in brackets, and otherwise a text. */
function encode(revert: string): Hex {
  if (!revert) return "0x";
  if (!revert.endsWith(")")) return encodeErrorResult({ abi: parseAbi(["error Error(string)"]), args: [revert] });
  const error = parseAbiItem(`error ${revert}`);
  return encodeErrorResult({
    abi: [error],
    args: error.inputs.map(({ type }) => (type === "address" ? evm.buyer : 1n)),
  });
}

// prettier-ignore
const REVERTS = {
  expired: [
    "expired", "Refund expired", "Refund period expired", "Refund period has ended", "REFUND_GUARANTEE_EXPIRED",
    "The refund deadline has passed", "Deadline Reached", "RefundNotActive()", "RefundGuaranteeExpired()",
    "RefundExpired()",
  ],
  "already-used": ["Already refunded", "ALREADY REFUNDED", "Refunded", "RefundHasAlreadyBeenMade()"],
  "not-open-yet": ["Refunds have not started", "Milestone has not failed", "Event not cancelled", "EventNotCanceled()"],
  "not-owner": [
    "Not token owner", "Not owner", "Not your NFT", "MUST_OWN_TOKEN", "only buyer can refund",
    "ERC721: transfer from incorrect owner", "MustOwnToken()", "RefundCallerNotOwner()", "TransferFromIncorrectOwner()",
    "ERC721IncorrectOwner(address,uint256,address)",
  ],
  "not-eligible": [
    "Freely minted NFTs cannot be refunded", "Owner mint", "Revoked", "Cannot be refunded after it was resold",
    "not init holder", "Ownable: caller is not the owner", "NoRefundableValue()", "RefundZeroAmount()",
    "RefundCallerNotInitialOwner()",
  ],
  locked: [
    "Pausable: paused", "ERC721Pausable: token transfer while paused", "ERC7066: Locked", "ERC-3643: Frozen wallet",
    "EnforcedPause()", "CantTransferTokenOnLoan()",
  ],
  "seller-cannot-pay": [
    "Address: insufficient balance", "AddressInsufficientBalance(address)", "InsufficientBalance(uint256,uint256)",
  ],
  "too-many": [
    "buyer fund is not enough to refund",
    "Cannot refund more than paid", "NOT_ENOUGH_TOKENS_OWNED", "ERC20: burn amount exceeds balance",
    "ERC20InsufficientBalance(address,uint256,uint256)", "ERC1155InsufficientBalance(address,uint256,uint256,uint256)",
  ],
  unknown: ["Computer says no", "Pausable: not paused", "Blocked", "Mystery(uint256)", "Panic(uint256)"],
};

describe("a revert", () => {
  let sold: Awaited<ReturnType<typeof sellNft>>;
  beforeAll(async () => {
    sold = await sellNft(evm, "TrickyNft");
    // With no date known, the text is all there is to go by.
    await sold.sale.write("setDeadline", [1n, maxUint256]);
  });

  const reasonFor = async (revert: string, options = {}, balance = PRICE) => {
    await sold.sale.write("revertWith", [encode(revert)]);
    await evm.test.setBalance({ address: sold.sale.address, value: balance });
    return openShop(evm, options).refusal(sold.item);
  };

  it.for(Object.entries(REVERTS))("becomes %s", async ([reason, reverts]) => {
    for (const revert of reverts) expect(await reasonFor(revert), revert).toBe(reason);
  });

  it.for(["Transfer failed", "RefundNotSucceed()", "FailedCall()", ""])(
    "%j blames the seller only if the escrow is short",
    async (revert) => {
      expect(await reasonFor(revert)).toBe("unknown");
      expect(await reasonFor(revert, {}, PRICE - 1n)).toBe("seller-cannot-pay");
    },
  );

  it("is read from the message of a node that leaves the data out", async () => {
    const { client } = await startNode(evm, async (call, forward) => {
      const { error, result } = await forward(call);
      return error ? { error: { code: -32000, message: error.message } } : { result };
    });
    expect(await reasonFor("Already refunded", { client })).toBe("already-used");
  });

  it("means what the `errors` setting says", async () => {
    const errors = {
      "Mystery(uint256)": "locked",
      Staked: "locked",
      "says NO": "not-open-yet",
      expired: "not-eligible",
    };
    const options = { contracts: [{ contract: sold.sale.address, errors }] };
    expect(await reasonFor("Mystery(uint256)", options)).toBe("locked");
    expect(await reasonFor("Staked()", options)).toBe("locked");
    expect(await reasonFor("Computer says no", options)).toBe("not-open-yet");
    expect(await reasonFor("Refund expired", options)).toBe("not-eligible");
  });

  it("that is malformed is unknown, and keeps its cause", async () => {
    await sold.sale.write("revertWith", ["0x08c379a0ff"]);
    expect((await openShop(evm).plan(sold.item)).refused).toMatchObject([
      { reason: "unknown", cause: expect.any(Error) },
    ]);
  });
});

it('does not believe "expired" of a window that has days left', async () => {
  const { sale, item } = await sellNft(evm, "TrickyNft");
  await sale.write("revertWith", [encode("Refund expired")]);
  expect(await openShop(evm).refusal(item)).toBe("not-eligible");
});

it('does not believe "expired" of a window that has hundreds of blocks left', async () => {
  const item = await evm.buy(await evm.deploy("FinalNft", [PRICE, 500n]));
  const error = { code: 3, message: "execution reverted", data: encode("Refund expired") };
  const { client } = await startNode(evm, ({ params }) => (params?.[0]?.to ? { error } : undefined));
  expect(await openShop(evm, { client }).refusal(item)).toBe("not-eligible");
});

it("does not blame the seller for a lock, on having no ether, where the currency is not known", async () => {
  const { sale, item } = await sellNft(evm, "LockableNft", { coin: await evm.deploy("Coin", ["USDC", 6]) });
  await sale.write("setLock", [toFunctionSelector("paused()"), true]);
  expect(await openShop(evm).refusal(item)).toBe("locked");
});

it.for(["paused()", "locked(uint256)", "lockerOf(uint256)", "isFrozen(address)", "getFrozenTokens(address)"])(
  "%s explains a failed dry run, and is never the verdict",
  async (lock) => {
    const { sale, item } = await sellNft(evm, "LockableNft");
    const shop = openShop(evm);
    await sale.write("setLock", [toFunctionSelector(lock), true]);
    expect(await shop.refusal(item)).toBe("locked");
    expect(await shop.state(item)).toMatchObject({ status: "open", window: { status: "open" } });
    await sale.write("setLock", [toFunctionSelector(lock), false]);
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  },
);
