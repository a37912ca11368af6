import type { Address } from "viem";
import { quoted, RefundError } from "../../state/error.js";
import type { RefundReason, RefundResale } from "../../state/types.js";
import type { Dialect } from "./dialects/types.js";
import type { EvmClient } from "./rpc/request.js";
import { parseAddress } from "./rpc/values.js";
import { DEADLINE_UNITS, type DeadlineUnit } from "./time/timeline.js";

export type RevertReason = Extract<RefundReason, (typeof REVERT_REASONS)[number]>;

/** Needed only where detection cannot decide, and then the error names the setting. */
export interface EvmContractSettings {
  contract: string;
  /** Default: every chain. */
  chainId?: number;
  /** A dialect or its name. `"none"`: the contract has no refunds, whatever it looks like. */
  dialect?: Dialect | string;
  deadlineUnit?: DeadlineUnit;
  /** The ERC-20 that refunds are paid in, or the zero address for the chain's own currency. */
  paymentToken?: string;
  /** The ERC-5528 escrow that holds the buyers' payments. */
  escrow?: string;
  /** The second contract that makes the refund, once the buyer has approved it to take the item. */
  refundContract?: string;
  /** Whether the right to return goes with the item, in place of finding out by a dry run. */
  resale?: RefundResale;
  /** The contract's own reverts: a custom error's signature or selector, or part of a text, and what it means. */
  errors?: Readonly<Record<string, RevertReason>>;
}

/** An ERC-7677 paymaster service. The wallet calls it, so its URL is public. */
export interface EvmPaymaster {
  url: string;
  context?: Record<string, unknown>;
}

export interface EvmSourceOptions {
  /** One viem client for each chain. */
  clients: readonly EvmClient[];
  contracts?: readonly EvmContractSettings[];
  /** Tried before the built-in ones. */
  dialects?: readonly Dialect[];
  /** By chain id: who pays the network fee, for wallets that can be sponsored. */
  paymasters?: Readonly<Record<number, EvmPaymaster>>;
}

export interface Settings extends Omit<EvmContractSettings, "dialect"> {
  contract: Address;
  dialect?: Dialect | "none";
  paymentToken?: Address;
  escrow?: Address;
  refundContract?: Address;
}

// prettier-ignore
const SETTINGS = [
  "contract", "chainId", "dialect", "deadlineUnit", "paymentToken", "escrow", "refundContract", "resale", "errors",
];
const RESALES = ["transfers", "ends", "unknown"];
// prettier-ignore
const REVERT_REASONS = [
  "expired", "already-used", "not-eligible", "not-owner", "not-open-yet", "locked", "too-many", "seller-cannot-pay",
  "unknown",
] as const;

export function checkOptions(options: EvmSourceOptions): void {
  const { clients, contracts = [], dialects = [], paymasters = {} } = options ?? {};
  ensure(Array.isArray(clients) && clients.length, "`clients` is empty. Pass one viem client for each chain.");
  const chainIds = clients.map((client) => {
    ensure(client?.chain?.id && client.request, "Each of `clients` must be a viem client that was given a `chain`.");
    return client.chain!.id;
  });
  ensure(new Set(chainIds).size === chainIds.length, "`clients` has two for one chain. Join them with `fallback`.");
  ensure(Array.isArray(contracts), "`contracts` must be an array of { contract, ...settings }.");
  ensure(Array.isArray(dialects) && dialects.every((each) => each?.views), "Make `dialects` with defineDialect.");
  ensure(
    Object.entries(paymasters).every(([id, each]) => chainIds.includes(Number(id)) && /^https?:/.test(each?.url)),
    "`paymasters` must map the chain id of a client to { url }, with an http(s) URL.",
  );
}

export function parseSettings(given: EvmContractSettings, dialects: readonly Dialect[]): Settings {
  const address = (name: "contract" | "paymentToken" | "escrow" | "refundContract"): Address =>
    parseAddress(given?.[name], `In \`contracts\`, ${name}`, "invalid-option");
  const contract = address("contract");
  const oneOf = (name: string, value: unknown, allowed: readonly unknown[]): void => {
    if (value === undefined || allowed.includes(value)) return;
    ensure(false, `For ${contract}, ${name} ${quoted(value)} is not one of: ${allowed.join(", ")}.`);
  };

  const { chainId, deadlineUnit, resale, errors, escrow, paymentToken } = given;
  for (const name in given) oneOf("the setting", name, SETTINGS);
  ensure(chainId === undefined || Number.isSafeInteger(chainId), `For ${contract}, chainId must be a whole number.`);
  oneOf("deadlineUnit", deadlineUnit, DEADLINE_UNITS);
  oneOf("resale", resale, RESALES);
  for (const reason of Object.values(errors ?? {})) oneOf("in errors, the reason", reason, REVERT_REASONS);

  const named = given.dialect ?? (escrow === undefined ? undefined : "erc5528");
  const isDefined = typeof named === "object" && !!named.views;
  if (!isDefined) oneOf("dialect", named, ["none", ...dialects.map(({ name }) => name)]);
  const dialect = isDefined || named === "none" ? named : dialects.find(({ name }) => name === named);
  ensure(
    (typeof dialect === "object" && dialect.token === "escrow") === (escrow !== undefined),
    `For ${contract}, \`escrow\` and a dialect for an escrow go together. Set both, or \`escrow\` alone.`,
  );

  const refundContract = given.refundContract === undefined ? undefined : address("refundContract");
  ensure(
    !refundContract || (!escrow && dialect !== "none"),
    `For ${contract}, \`refundContract\` cannot go with \`escrow\` or with the dialect "none".`,
  );

  return {
    ...given,
    // A token that refunds by itself needs no approval.
    refundContract: refundContract === contract ? undefined : refundContract,
    contract,
    dialect,
    escrow: escrow === undefined ? undefined : address("escrow"),
    // An escrow gives back the token that it was funded with.
    paymentToken: paymentToken === undefined ? (escrow ? contract : undefined) : address("paymentToken"),
  };
}

function ensure(condition: unknown, message: string): void {
  if (!condition) throw new RefundError("invalid-option", message);
}
