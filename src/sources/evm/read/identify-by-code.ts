import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import { REFUND_CALLS } from "../dialects/calls.js";
import { compileDialect } from "../dialects/compile.js";
import { type Detection, isRequest, unreadable } from "../dialects/detect.js";
import { NFT_FLAGS, WITHDRAW_CALLS } from "../dialects/token-views.js";
import type { Dialect, TokenKind } from "../dialects/types.js";
import { selectorOf } from "../rpc/call.js";
import { type Contract, createContract, type ItemResults } from "./item-results.js";
import { groupByContract, targetOf } from "./refund-call.js";
import { type Scan, scanCode } from "./scan-code.js";
import type { Simulation } from "./scanner.js";

/** Settles by their code the contracts that their views do not settle. An item gets a new contract, or an error. */
export async function identifyByCode(
  simulation: Simulation,
  items: readonly ItemResults[],
  pointers?: ReadonlyMap<Address, Address[]>,
): Promise<Map<Contract, Contract | RefundError>> {
  const groups = groupByContract(items);
  const scans = await scanCode(simulation, groups, pointers);
  const settled = new Map<Contract, Contract | RefundError>();
  groups.forEach((group, place) => {
    const detection = detectionOf(group, scans[place]);
    for (const contract of new Set(group.map((itemResults) => itemResults.contract))) {
      settled.set(
        contract,
        detection instanceof RefundError ? detection : createContract({ ...contract, ...detection }),
      );
    }
  });
  return settled;
}

function detectionOf(items: ItemResults[], scan: Scan | undefined): Detection | RefundError {
  const { contract } = items[0]!;
  const { dialect, settings, results } = contract;
  const seen = [...results.present].map(({ signature }) => signature);
  const has = (call: string): boolean =>
    !!scan?.selectors.has(selectorOf(call)) || (!scan?.isResolved && seen.includes(call));
  // A crowdfund may keep its backers' shares in a `balanceOf`.
  const isSale = contract.kind === "erc20" && scan?.isResolved && !has("transfer(address,uint256)");
  const kind = isSale && !dialect && !settings.refundContract && REFUND_CALLS.sale.some(has) ? "sale" : contract.kind;

  const calls = callsOf(kind, has);
  if (dialect) return { kind, dialect: calls ? { ...dialect, ...calls } : dialect };
  if (kind === "sale" && (items.some(({ id }) => id !== undefined) || (!calls && scan?.isResolved))) {
    return unreadable(
      contract.address,
      "is not an ERC-721, ERC-1155 or ERC-20 token, nor a sale with a known refund call",
    );
  }
  if (!calls) return whyNotFinalSale(contract, scan) ?? { kind };
  const views = kind === "erc721" && NFT_FLAGS;
  return { kind, dialect: compileDialect({ name: "listed-call", token: kind, isBuiltIn: true, ...views, ...calls }) };
}

/** Beside a call that only asks, or one that names the item, the contract's other refund calls collect the money. */
function callsOf(kind: TokenKind, has: (call: string) => boolean): Pick<Dialect, "refund" | "claim"> | undefined {
  const found = REFUND_CALLS[kind].filter(has);
  const choices = [found.filter(isRequest), found.filter((call) => call.includes("uint")), found];
  const refund = choices.find((calls) => calls.length);
  const claim = new Set([...found, ...WITHDRAW_CALLS.filter(has)]);
  return refund && { refund, claim: [...claim].filter((call) => !refund.includes(call)) };
}

/** Why a contract with no listed call is still no final sale, if so. */
function whyNotFinalSale(contract: Contract, scan: Scan | undefined): RefundError | undefined {
  const { address, settings } = contract;
  const remedy = `Set its \`dialect\` in \`contracts\`: one from defineDialect, or "none" if it has no refunds.`;
  if (!scan) {
    const message = `The node has no state overrides, or too little gas, to scan ${targetOf(contract)} for a refund call.`;
    return new RefundError("needs-setting", `${message} Use another node. Or: ${remedy}`);
  }
  if (!scan.isResolved && !scan.buybacks.length) {
    return new RefundError("needs-setting", `Not all the code behind ${targetOf(contract)} could be found. ${remedy}`);
  }
  if (settings.refundContract) {
    const message = `The \`refundContract\` of ${address}, ${settings.refundContract}, has no known refund call.`;
    return new RefundError("needs-setting", `${message} Check the address, or set a \`dialect\` from defineDialect.`);
  }
  const selector = (scan.buybacks.length ? scan.buybacks : scan.refusers).join(" or ");
  if (!selector) return undefined;
  const finding = scan.buybacks.length
    ? "takes the token and pays, so it may be a refund or a sale"
    : "refuses its holders in words about a refund, so it may be one that is not open now";
  return new RefundError(
    "needs-setting",
    `The function ${selector} of ${address} ${finding}. ` +
      settingToPaste(contract, `refund: "<the signature of ${selector}>"`),
  );
}

export function settingToPaste({ address, kind }: Contract, fields: string): string {
  return (
    "Read the contract's source. If it is a refund, add to `contracts`: " +
    `{ contract: "${address}", dialect: defineDialect({ name: "custom", token: "${kind}", ${fields} }) }. ` +
    `If not, add { contract: "${address}", dialect: "none" }.`
  );
}
