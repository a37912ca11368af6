import { toFunctionSignature } from "viem";
import { quoted, RefundError } from "../../../state/error.js";
import { parameterTypes } from "../rpc/values.js";
import { DEADLINE_UNITS } from "../time/timeline.js";
import { compileDialect, listOf, ROLES, type SignatureView } from "./compile.js";
import type { Dialect, DialectDefinition, DialectFunction, DialectView } from "./types.js";

const TOKEN_KINDS = ["erc721", "erc1155", "erc20", "escrow", "sale"];
// prettier-ignore
const OPTIONS = [
  "name", "token", "refund", "batch", "claim", "claimDelay", "item", "falling", "unit", "inclusive", "quotePerToken",
  "quoteInNative",
];
const VIEW = /^\w{1,200}\((|address|uint\d+|address,uint\d+|uint\d+,address)\)$/;
const CALL = /^\w+\(((address|uint\d+(\[\])?)(,(?!\))|(?=\))))*\)$/;

/**
 * Describes one kind of refund contract, for `evmSource({ dialects })` or a contract's `dialect` setting.
 *
 * @example
 * const tickets = defineDialect({ name: "tickets", token: "erc721", refund: "claimRefund()", item: "kept" });
 */
export function defineDialect(definition: DialectDefinition): Dialect {
  const { name, token, unit, item, claimDelay } = definition;
  const check = (isValid: unknown, problem: string): void => {
    if (!isValid) throw new RefundError("invalid-option", `Dialect ${quoted(name)}: ${problem}.`);
  };
  check(name && typeof name === "string", "give it a `name`");
  check(TOKEN_KINDS.includes(token), `\`token\` must be one of ${TOKEN_KINDS.join(", ")}`);
  check(!unit || DEADLINE_UNITS.includes(unit), `\`unit\` must be one of ${DEADLINE_UNITS.join(", ")}`);
  check(!item || item === "voided" || item === "kept", "`item` must be voided or kept");
  for (const key in definition) check([...ROLES, ...OPTIONS].includes(key), `\`${key}\` is not one of its fields`);

  const mostNumbers = token === "erc1155" ? 2 : token === "sale" ? 0 : 1;
  function toCall(declared: DialectFunction): string {
    const call = signatureOf(declared);
    check(CALL.test(call), `${quoted(call)} is not a call such as "refund(uint256)", with types only and no spaces`);
    const numbers = call.match(/\buint\d/g) ?? [];
    check(numbers.length <= mostNumbers, `${quoted(call)} is not a call for ${token}: it takes too many numbers`);
    return call;
  }

  function toView(declared: DialectView): SignatureView {
    const long = typeof declared === "object" && declared && "view" in declared ? declared : { view: declared };
    const view = signatureOf(long.view);
    const { field = 0, of = wordsReturnedBy(long.view) } = long as { field?: number; of?: number };
    check(
      VIEW.test(view),
      `${quoted(view)} is not a view such as "deadlineOf(uint256)", with types only and no spaces`,
    );
    check(field >= 0 && field < of && of <= 16, `\`field\` of ${view} must be below \`of\`, which is at most 16`);
    const takesId = parameterTypes(view).some((type) => type !== "address");
    check(!takesId || token === "erc721" || token === "erc1155", `${view} takes an id, and there is none`);
    return { ...long, view, field, of };
  }

  const refund = listOf(definition.refund).map(toCall);
  const claim = listOf(definition.claim).map(toCall);
  check(refund.length, "name the call in `refund`");
  check(claimDelay === undefined || claim.length, "`claimDelay` needs a `claim`");
  check(
    claimDelay === undefined || (Number.isSafeInteger(claimDelay) && claimDelay >= 0),
    "`claimDelay` must be a whole number of seconds",
  );
  const views = Object.fromEntries(ROLES.map((role) => [role, listOf(definition[role]).map(toView)]));
  const batch = definition.batch === undefined ? undefined : toCall(definition.batch);
  return compileDialect({ ...(definition as Pick<Dialect, "name" | "token">), ...views, refund, claim, batch });
}

function signatureOf(declared: DialectFunction): string {
  return typeof declared === "object" && declared?.type === "function"
    ? toFunctionSignature(declared)
    : String(declared);
}

/** A struct is returned as its members, one word each. */
function wordsReturnedBy(declared: DialectFunction): number {
  const outputs = typeof declared === "object" ? declared?.outputs : undefined;
  return outputs?.flatMap((output) => ("components" in output ? output.components : output)).length ?? 1;
}
