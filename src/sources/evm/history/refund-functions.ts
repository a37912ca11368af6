import { type Address, decodeAbiParameters, type Hex } from "viem";
import { RefundError } from "../../../state/error.js";
import { REFUND_CALLS } from "../dialects/calls.js";
import { WITHDRAW_CALLS } from "../dialects/token-views.js";
import type { Dialect, TokenKind } from "../dialects/types.js";
import { readContracts } from "../read/read-contracts.js";
import { selectorOf } from "../rpc/call.js";
import { parameterTypes } from "../rpc/values.js";
import { type Collection, itemOf } from "./read-collections.js";
import { type Search, spend } from "./search.js";

/** The functions through which a collection's returns are made. */
export interface RefundFunctions {
  collection: Collection;
  kind: TokenKind;
  dialect?: Dialect;
  /** Why the dialect is not known, if so. */
  error?: RefundError;
  /** Where the calls go. */
  target: Address;
  /** The collection, the target and any escrow. */
  contracts: Address[];
  refunds: readonly string[];
  /** They collect what an earlier return has earned. */
  claims: readonly string[];
  /** No token leaves the wallet in a return. */
  takesNothing: boolean;
}

/** A call to one of those functions. */
export interface FunctionCall {
  account: Address;
  signature: string;
  data: Hex;
  /** The ids that it names, and a quantity for each, as far as it has them. */
  ids?: bigint[];
  quantities?: bigint[];
}

/** A token that was sold, given as `id`, shows its contract's views better than one that never was. */
export async function readRefundFunctions(
  search: Search,
  collections: readonly Collection[],
  id?: bigint,
): Promise<RefundFunctions[]> {
  const { chain } = search;
  spend(search);
  const items = collections.map((collection) => itemOf(collection, id));
  const { findings } = await readContracts(chain, items, { account: null });

  return collections.map((collection, place) => {
    const finding = findings[place]!;
    if (finding instanceof RefundError && finding.code === "unreachable") throw finding;
    const { dialect: setting, escrow, paymentToken, refundContract } = chain.settings.get(collection.address) ?? {};
    const detected = finding instanceof RefundError ? undefined : finding.contract.dialect;
    const dialect = typeof setting === "object" ? setting : detected;
    const kind = dialect?.token ?? collection.standard ?? "sale";
    const target = (escrow ? paymentToken : refundContract) ?? collection.address;
    // A marketplace's own dialect names every call. For any other contract, all on the closed list count.
    const isOpen = setting !== "none" && (!dialect || dialect.isBuiltIn);
    const declared = [...(dialect?.refund ?? []), ...(dialect?.batch ? [dialect.batch] : [])];
    return {
      collection,
      kind,
      dialect,
      error: finding instanceof RefundError ? finding : undefined,
      target,
      contracts: [...new Set([collection.address, target, escrow ?? target])],
      refunds: isOpen ? [...new Set([...declared, ...REFUND_CALLS[kind]])] : declared,
      claims: [...(dialect?.claim ?? []), ...(isOpen ? WITHDRAW_CALLS : [])],
      takesNothing: kind === "sale" || kind === "escrow" || !!dialect?.item,
    };
  });
}

const selectors = new Map<string, Hex>();

function signaturesOf({ refunds, claims }: RefundFunctions): [signature: string, selector: Hex][] {
  return [...new Set([...refunds, ...claims])].map((signature) => {
    if (!selectors.has(signature)) selectors.set(signature, selectorOf(signature));
    return [signature, selectors.get(signature)!];
  });
}

/** The call that this data makes, if it is to one of the functions. */
export function decodeCall(functions: RefundFunctions, caller: Address, data: Hex): FunctionCall | undefined {
  const [signature] = signaturesOf(functions).find(([, selector]) => data.startsWith(selector)) ?? [];
  if (!signature) return undefined;
  const types = parameterTypes(signature);
  let args: readonly unknown[];
  try {
    args = decodeAbiParameters(
      types.map((type) => ({ type })),
      `0x${data.slice(10)}`,
    );
  } catch {
    return undefined;
  }

  const { kind, contracts } = functions;
  const named = (args[types.indexOf("address")] as Address | undefined)?.toLowerCase() as Address | undefined;
  if (kind === "escrow" && named && !contracts.includes(named)) return undefined;
  const numbers = args
    .filter((_, place) => types[place] !== "address")
    .map((arg) => [arg as bigint].flat().map(BigInt));
  const [ids, quantities] = kind === "erc721" || kind === "erc1155" ? numbers : [undefined, ...numbers];
  return { account: (kind !== "escrow" && named) || caller, signature, data, ids, quantities };
}

/** Whether the data names the contract and one of the functions anywhere. That raises a doubt, and proves nothing. */
export function mayCarryCall(functions: RefundFunctions, input: Hex): boolean {
  const has = (part: Hex): boolean => input.includes(part.slice(2));
  return has(functions.target) && signaturesOf(functions).some(([, selector]) => has(selector));
}
