import { compileDialect } from "./compile.js";
import { NFT_FLAGS, WITHDRAW_CALLS } from "./token-views.js";
import type { Dialect, DialectViews } from "./types.js";

/** In the order tried. Some contracts have the views of several, and another order would pick the wrong call. */
export function builtInDialects(): Dialect[] {
  const sale = {
    active: ["isRefundGuaranteeActive()", "isRefundActive()", "refundActive()", "refundGuaranteeActive()"],
    currency: "paymentToken()",
    duration: ["refundPeriod()", "refundWindow()", "refundDuration()", "REFUND_PERIOD()", "REFUND_WINDOW()"],
    claim: WITHDRAW_CALLS,
  } satisfies DialectViews & { claim: string[] };

  // No family agrees on the call.
  const oneOrMany = ["refund(uint256)", "refund(uint256[])", "refund(uint16)", "refund(uint16[])"];
  const manyOrOne = ["refund(uint256[])", "refund(uint256)", "refund(uint16[])", "refund(uint16)"];

  const nft = {
    ...sale,
    token: "erc721",
    ...NFT_FLAGS,
    eligible: ["canBeRefunded(uint256)", "canBeRefunded(address,uint256)"],
    refund: oneOrMany,
  } as const;

  const erc5507 = { quote: "refundOf(uint256)", batch: "refundBatch(uint256[])" };
  const pricePaid = ["tokenPrices(uint256)", "pricePaid(uint256)"];

  return [
    compileDialect({
      name: "unlock",
      token: "erc721",
      requires: "refundPenaltyBasisPoints()",
      penalty: "refundPenaltyBasisPoints()",
      deadline: "keyExpirationTimestampFor(uint256)",
      unit: "seconds",
      quote: "getCancelAndRefundValue(uint256)",
      currency: "tokenAddress()",
      refund: "cancelAndRefund(uint256)",
      item: "voided",
      falling: true,
    }),
    compileDialect({
      ...nft,
      ...erc5507,
      name: "erc5507",
      requires: "refundDeadlineOf(uint256)",
      deadline: ["refundDeadlineOf(uint256)", "refundDeadlineOf()"],
      inclusive: true,
      quote: [erc5507.quote, { view: "refundable(uint256)", field: 1, of: 3 }],
      currency: [{ view: "refundable(uint256)", field: 0, of: 3 }, sale.currency],
    }),
    compileDialect({ ...nft, ...erc5507, name: "erc5507-collection", deadline: "refundDeadlineOf()" }),
    compileDialect({
      ...nft,
      name: "token-deadline",
      deadline: [
        "getRefundDeadline(uint256)",
        "refundEndTimestamps(uint256)",
        "refundEndTimeStamps(uint256)",
        "refundEndTimeStamp(uint256)",
        "refundEndTimestamp(uint256)",
        "refundDeadline(uint256)",
      ],
      quote: ["getRefundAmount(uint256)", "refundPrice(uint256)"],
    }),
    compileDialect({
      ...nft,
      name: "erc721r",
      deadline: "getRefundGuaranteeEndTime()",
      inclusive: true,
      quote: ["getRefundPrice(uint256)", "refundPrice(uint256)"],
      refund: manyOrOne,
    }),
    compileDialect({
      ...nft,
      name: "erc721ra",
      deadline: "refundEndTime()",
      requires: "refundActive()",
      quote: pricePaid,
    }),
    compileDialect({
      ...nft,
      name: "end-time",
      deadline: ["refundEndTime()", "refundDeadline()"],
      inclusive: true,
      quote: pricePaid,
      refund: manyOrOne,
    }),
    compileDialect({
      ...nft,
      name: "guarantee-flag",
      requires: "refundGuaranteeActive()",
      quote: "refundPriceInWei()",
      quoteInNative: true,
    }),
    compileDialect({
      ...nft,
      name: "begin-end",
      opens: "getRefundGuaranteeBeginTime()",
      deadline: "getRefundEndTime()",
      inclusive: true,
      refund: manyOrOne,
    }),
    compileDialect({ ...nft, name: "end-time-map", deadline: "refundEndTimeMap(uint256)" }),
    compileDialect({ ...nft, name: "active-flag", requires: "isRefundActive()" }),
    compileDialect({ name: "dry-run-only", token: "erc721", refund: oneOrMany }),

    compileDialect({
      ...sale,
      name: "erc5507-1155",
      token: "erc1155",
      deadline: "refundDeadlineOf(uint256)",
      inclusive: true,
      quote: "refundOf(uint256)",
      quotePerToken: true,
      refund: "refund(uint256,uint256)",
      batch: "refundBatch(uint256[],uint256[])",
    }),
    compileDialect({
      ...sale,
      name: "buyer-deadline-1155",
      token: "erc1155",
      deadline: "addressRefundDeadline(address)",
      refund: ["refund(uint256,uint256)", "refund(uint256[],uint256[])"],
    }),
    compileDialect({
      ...sale,
      name: "guarantee-flag-1155",
      token: "erc1155",
      requires: "refundGuaranteeActive(uint16)",
      active: "refundGuaranteeActive(uint16)",
      quote: "refundPriceInWei(uint16)",
      quotePerToken: true,
      quoteInNative: true,
      refund: "refund(uint16,uint256)",
    }),
    compileDialect({
      ...sale,
      name: "end-time-1155",
      token: "erc1155",
      deadline: ["getRefundGuaranteeEndTime()", "getRefundEndTime()", "refundEndTime()"],
      inclusive: true,
      refund: ["refund(uint256,uint256)", "refund(uint256[],uint256[])"],
    }),

    compileDialect({
      ...sale,
      name: "buyer-deadline",
      token: "erc20",
      requires: "refundDeadlineOf(address)",
      deadline: ["refundDeadlineOf(address)", "refundDeadlineOf()"],
      inclusive: true,
      quote: "refundOf(address)",
      refund: "refund(uint256)",
    }),
    compileDialect({
      ...sale,
      name: "erc5507-20",
      token: "erc20",
      deadline: "refundDeadlineOf()",
      quote: "refundOf()",
      quotePerToken: true,
      refund: "refund(uint256)",
    }),
    compileDialect({
      name: "erc5528",
      token: "escrow",
      ended: { view: "escrowStatus()", equals: "Success" },
      refund: "escrowRefund(address,uint256)",
    }),
  ].map((dialect) => ({ ...dialect, isBuiltIn: true }));
}
