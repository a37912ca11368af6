import { type Address, decodeAbiParameters, type Hex, type RpcTransaction } from "viem";
import { RefundError } from "../../../state/error.js";
import { itemOf } from "../../history.js";
import { REFUND_CALLS } from "../dialects/calls.js";
import { WITHDRAW_CALLS } from "../dialects/token-views.js";
import type { Dialect, TokenKind } from "../dialects/types.js";
import { readContracts } from "../read/read-contracts.js";
import { encodeCall, selectorOf } from "../rpc/call.js";
import type { Movement } from "../rpc/logs.js";
import { parameterTypes } from "../rpc/values.js";
import { type Collection, type Search, spend } from "./search.js";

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
  args: readonly unknown[];
  /** The ids that it names, and a quantity for each, as far as it has them. */
  ids?: bigint[];
  quantities?: bigint[];
  /** The transfers that are known to be its own, where it shares a transaction with others. */
  movements?: Movement[];
  /** The ether that it paid the account, where that is known. */
  ether?: bigint;
}

// More than a plan has lines. Anyone can fill a transaction with selectors.
const MOST_CARRIED = 256;

/** ERC-5507 lets an approved account make a holder's return. It is only ever read here, and never sent. */
const ON_BEHALF: Partial<Record<TokenKind, string>> = {
  erc721: "refundFrom(address,uint256)",
  erc1155: "refundFrom(address,uint256,uint256)",
  erc20: "refundFrom(address,uint256)",
};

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
      refunds: isOpen ? [...new Set([...declared, ...REFUND_CALLS[kind], ON_BEHALF[kind] ?? []].flat())] : declared,
      claims: [...(dialect?.claim ?? []), ...(isOpen ? WITHDRAW_CALLS : [])],
      takesNothing: kind === "sale" || kind === "escrow" || !!dialect?.item,
    };
  });
}

export function signatureOf({ refunds, claims }: RefundFunctions, data: string): string | undefined {
  return [...refunds, ...claims].find((signature) => data.startsWith(selectorOf(signature)));
}

/** The call that this data makes, if it is to one of the functions. Its `account` is a guess: see `accountOf`. */
export function decodeCall(functions: RefundFunctions, caller: Address, data: Hex): FunctionCall | undefined {
  const signature = signatureOf(functions, data);
  if (!signature) return undefined;
  const types = parameterTypes(signature);
  let args: readonly unknown[];
  try {
    // viem refuses any bytes after a call that has no arguments.
    const encoded: Hex = types.length ? `0x${data.slice(10)}` : "0x";
    args = decodeAbiParameters(
      types.map((type) => ({ type })),
      encoded,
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
  return { account: (kind !== "escrow" && named) || caller, signature, data, args, ids, quantities };
}

/**
 * The calls that stand anywhere in a transaction's data beside the contract's address, as the account would make them.
 * A smart account's do, whatever its form, and a multicall's or a forwarder's. So may padding: they prove nothing.
 */
export function carriedCalls(
  functions: RefundFunctions,
  account: Address,
  transaction: RpcTransaction,
): FunctionCall[] {
  const { target, refunds, claims } = functions;
  const input = transaction.input.toLowerCase();
  if (transaction.to?.toLowerCase() !== target && !input.includes(target.slice(2))) return [];
  const selectors = new RegExp([...refunds, ...claims].map((each) => selectorOf(each).slice(2)).join("|") || "$^", "g");
  return [...input.matchAll(selectors)].slice(0, MOST_CARRIED).flatMap(({ index }) => {
    const call = index % 2 ? undefined : decodeCall(functions, account, `0x${input.slice(index)}`);
    return call ? { ...call, data: encodeCall(call.signature, call.args) } : [];
  });
}
