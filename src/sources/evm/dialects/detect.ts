import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import type { ContractResults } from "../lens/codec.js";
import { BLANK_ID, isPerId, viewCall, type ViewCall } from "../lens/view-call.js";
import type { Dialect, TokenKind } from "./types.js";
import * as views from "./token-views.js";

/** With no dialect, the contract has shown no sign of refunds. */
export interface Detection {
  kind: TokenKind;
  dialect?: Dialect;
}

/** The views whose presence gives a dialect away. */
export function identifyingViewsOf({ views: { deadline, requires } }: Dialect): ViewCall[] {
  return [...deadline, ...requires].map((view) => view.viewCall);
}

/** All that reading a contract of this dialect asks. */
export function viewCallsOf(dialect: Dialect): ViewCall[] {
  const declared = Object.values(dialect.views).flatMap((list) => list.map((view) => view.viewCall));
  const blanks = dialect.views.deadline.map((view) => forBlankId(view.viewCall));
  return [...declared, ...blanks, ...views.TOKEN_VIEWS[dialect.token], ...views.LOCKS];
}

/** The same view about an id that nobody has minted, which shows what "no purchase" looks like. */
export function forBlankId(asked: ViewCall): ViewCall {
  if (!isPerId(asked)) return asked;
  return viewCall(asked.signature, { ...asked, args: asked.args.map((arg) => (arg === "id" ? BLANK_ID : arg)) });
}

export function matchesDialect({ present }: ContractResults, { views: { deadline, requires } }: Dialect): boolean {
  const has = (view: { viewCall: ViewCall }): boolean => present.has(view.viewCall);
  return requires.every(has) && (!deadline.length || deadline.some(has));
}

/** Why nothing that the contract says can be used, if so. */
export function unusableContractError(
  { fallback }: ContractResults,
  address: Address,
  chainId: number,
): RefundError | undefined {
  if (fallback === "no-code") {
    const message = `There is no contract at ${address} on chain ${chainId}. Check the address and the chainId.`;
    return new RefundError("no-contract", message);
  }
  return fallback === "answers" ? unreadable(address, "answers any call, so no answer can be trusted") : undefined;
}

/** With no dialect, only the contract's code can say more. One that is no token may be a sale. */
export function detect(
  results: ContractResults,
  address: Address,
  dialects: readonly Dialect[],
): Detection | RefundError {
  const kind = kindOf(results);
  const dialect = dialects.find(
    (each) => each.token === (kind ?? "sale") && identifyingViewsOf(each).length && matchesDialect(results, each),
  );
  if (dialect) return { kind: dialect.token, dialect };
  if (results.present.has(views.ESCROW_CALL)) {
    return new RefundError(
      "needs-setting",
      `${address} refunds through an escrow. Set its \`escrow\` in \`contracts\`.`,
    );
  }
  return { kind: kind ?? "sale" };
}

/** The standards share selectors, so the kind comes first. ERC-165 is believed unless it claims both. */
export function kindOf({ rows: [shared], present }: ContractResults): TokenKind | undefined {
  const is721 = shared!.get(views.IS_ERC721) === 1n;
  const is1155 = shared!.get(views.IS_ERC1155) === 1n;
  if (is721 !== is1155) return is721 ? "erc721" : "erc1155";
  if (present.has(views.OWNER)) return "erc721";
  if (present.has(views.BALANCE_OF_ID)) return "erc1155";
  return typeof shared!.get(views.BALANCE) === "bigint" ? "erc20" : undefined;
}

export function unreadable(address: Address, problem: string): RefundError {
  const remedy = "Check the address, or describe the contract with defineDialect.";
  return new RefundError("unreadable-contract", `${address} ${problem}. ${remedy}`);
}

/** It only asks for the refund, which one of the contract's other refund calls then collects. */
export function isRequest(signature: string): boolean {
  return signature.startsWith("requestRefund(");
}
