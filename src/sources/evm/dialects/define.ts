import { quoted, RefundError } from "../../../state/error.js";
import { parameterTypes } from "../rpc/signature.js";
import { viewCall, type ViewCall } from "../lens/view-call.js";
import { DEADLINE_UNITS, type DeadlineUnit } from "../time/units.js";

/** `escrow`: the views are an escrow's, and the call goes to the payment token. */
export type TokenKind = (typeof TOKEN_KINDS)[number];

/**
 * A view's signature, such as `"deadlineOf(uint256)"`. An `address` is given the account, and a number the token's id.
 * The long form picks one `field` (from 0) `of` several returned, or tests whether a text `equals` another.
 */
export type DialectView = string | { view: string; field: number; of: number } | { view: string; equals: string };

type OneOrMore<Value> = Value | readonly Value[];

/** Each view is optional on the contract, and in a list the first that the contract has is used. */
export interface DialectViews {
  /** Gives a number; 0 for no window. */
  deadline?: OneOrMore<DialectView>;
  /** When returns start, in the deadline's unit. */
  opens?: OneOrMore<DialectView>;
  /** False before the deadline: not open yet. False with no deadline view: closed. */
  active?: OneOrMore<DialectView>;
  /** False until some condition is met, such as a missed milestone. */
  started?: OneOrMore<DialectView>;
  /** True once the window has closed for good. */
  ended?: OneOrMore<DialectView>;
  /** True once the item has been returned. Any one of a list is enough. */
  used?: OneOrMore<DialectView>;
  /** True for an item sold with no right of return. Any one of a list is enough. */
  excluded?: OneOrMore<DialectView>;
  /** False, while the window is open, for an item that cannot be returned. */
  eligible?: OneOrMore<DialectView>;
  quote?: OneOrMore<DialectView>;
  /** The payment token's address; zero for the chain's own currency. */
  currency?: OneOrMore<DialectView>;
  /** The most that the account may return, where that can be less than its balance. */
  returnable?: OneOrMore<DialectView>;
  /** How long a new purchase's window lasts, in seconds. */
  duration?: OneOrMore<DialectView>;
}

export interface DialectDefinition extends DialectViews {
  name: string;
  token: TokenKind;
  /**
   * The call that makes a return. Numbers are the id and then the quantity, as far as the token has them; arrays take
   * several items at once; an `address` is the escrow, or else the account. Of a list, the dry run finds the one that exists.
   */
  refund: OneOrMore<string>;
  /** An optional call for several items. */
  batch?: string;
  /** A contract speaks the dialect if it has a `deadline` view and all of these. With neither, it must be named. */
  requires?: OneOrMore<DialectView>;
  /** Default: whichever unit alone gives a plausible date. */
  unit?: DeadlineUnit;
  /** A return still works at the deadline itself. It holds for a block only if `unit` is `"blocks"`. */
  inclusive?: boolean;
  /** The quote is for one whole token, not for all that the account may return. */
  quotePerToken?: boolean;
  /** The quote is in the chain's own currency, unless `currency` names another. */
  quoteInNative?: boolean;
}

export interface View {
  viewCall: ViewCall;
  equals?: string;
}

export type Role = keyof DialectViews | "requires";

/** Made by `defineDialect`. */
export interface Dialect extends Omit<DialectDefinition, Role | "refund"> {
  refund: readonly string[];
  views: Record<Role, View[]>;
}

const TOKEN_KINDS = ["erc721", "erc1155", "erc20", "escrow"] as const;
// prettier-ignore
const ROLES: readonly Role[] = [
  "requires", "deadline", "opens", "active", "started", "ended", "used", "excluded", "eligible", "quote", "currency",
  "returnable", "duration",
];
const OPTIONS = ["name", "token", "refund", "batch", "unit", "inclusive", "quotePerToken", "quoteInNative"];
const VIEW = /^\w{1,200}\((|address|uint\d+|address,uint\d+|uint\d+,address)\)$/;
const CALL = /^\w+\(((address|uint\d+(\[\])?)(,(?!\))|(?=\))))*\)$/;

/** Describes one kind of refund contract, for `evmSource({ dialects })`. */
export function defineDialect(definition: DialectDefinition): Dialect {
  const { name, token, unit, batch } = definition;
  const check = (isValid: unknown, problem: string): void => {
    if (!isValid) throw new RefundError("invalid-option", `Dialect ${quoted(name)}: ${problem}.`);
  };
  check(name && typeof name === "string", "give it a `name`");
  check(TOKEN_KINDS.includes(token), `\`token\` must be one of ${TOKEN_KINDS.join(", ")}`);
  check(!unit || DEADLINE_UNITS.includes(unit), `\`unit\` must be one of ${DEADLINE_UNITS.join(", ")}`);
  for (const key in definition) check([...ROLES, ...OPTIONS].includes(key), `\`${key}\` is not one of its fields`);

  const refund = listOf(definition.refund);
  check(refund.length, "name the call in `refund`");
  for (const call of [...refund, ...listOf(batch)]) {
    const fits = CALL.test(call) && (call.match(/\buint\d/g) ?? []).length <= (token === "erc1155" ? 2 : 1);
    check(fits, `${quoted(call)} is not a call such as "refund(uint256)", with types only and no spaces`);
  }

  const hasIds = token === "erc721" || token === "erc1155";
  for (const { view, field, of } of ROLES.flatMap((role) => listOf(definition[role]).map(longFormOf))) {
    check(
      VIEW.test(view),
      `${quoted(view)} is not a view such as "deadlineOf(uint256)", with types only and no spaces`,
    );
    check(field >= 0 && field < of && of <= 16, `\`field\` of ${view} must be below \`of\`, which is at most 16`);
    check(hasIds || parameterTypes(view).every((type) => type === "address"), `${view} takes an id, and there is none`);
  }
  return compileDialect(definition);
}

/** `defineDialect` without its checks, which a page need not load or run for the built-in dialects. */
export function compileDialect(definition: DialectDefinition): Dialect {
  function toView(declared: DialectView, role: Role, preferred?: DialectView): View {
    const { view, field, of, equals } = longFormOf(declared);
    const details = {
      field,
      words: of,
      ...(equals && { text: true }),
      ...(role === "currency" && { namesCurrency: true }),
      ...(role === "quote" && preferred && { unless: longFormOf(preferred).view }),
    };
    return { viewCall: viewCall(view, details), equals };
  }

  const views = ROLES.map((role) => [
    role,
    listOf(definition[role]).map((view, index, list) => toView(view, role, list[index - 1])),
  ]);
  return { ...definition, refund: listOf(definition.refund), views: Object.fromEntries(views) as Dialect["views"] };
}

function longFormOf(declared: DialectView): { view: string; field: number; of: number; equals?: string } {
  return { field: 0, of: 1, ...(typeof declared === "string" ? { view: declared } : declared) };
}

function listOf<Value>(value: OneOrMore<Value> | undefined): Value[] {
  return [value ?? []].flat() as Value[];
}
