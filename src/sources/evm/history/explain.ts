import { type Address, type Hex, numberToHex, pad, toHex } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundChainReturn, RefundItemDetails } from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import type { RefundItem } from "../../../state/types.js";
import type { ChainFinder } from "../chain.js";
import { OWNER } from "../dialects/token-views.js";
import type { Payload } from "../dry-run/payload.js";
import { prepare } from "../dry-run/prepare.js";
import { holdingOf } from "../read/item-results.js";
import { orRefundError, readWithClock } from "../read/read.js";
import { unitOf } from "../read/window.js";
import { call, encodeCall, ifOffered, readNumber, selectorOf } from "../rpc/call.js";
import { TRANSFER } from "../rpc/logs.js";
import { request } from "../rpc/request.js";
import { accountKey, idOf, NATIVE, NOBODY, toAddress } from "../rpc/values.js";
import { CONTRACT_HOLDER_CODE } from "./bytecode.js";
import { createReturnsCursor, searchReturns } from "./find-returns.js";
import { joinClaims } from "./join-claims.js";
import { type Found, readMined, readReturns } from "./read-returns.js";
import { decodeCall, readRefundFunctions, type RefundFunctions } from "./refund-functions.js";
import { isBuyer, type Search, startSearchOf } from "./search.js";
import { walkLogs } from "./walk-logs.js";

// Somebody is waiting for the answer, so the search for a past return is a short one.
const BUDGET = 60;
const MOST_TRANSFERS = 3;

/** Who holds the item, how its contract was read, and whether it has been returned. */
export async function explain(
  chainOf: ChainFinder,
  item: RefundItem,
  asked: string | null,
): Promise<RefundItemDetails> {
  const chain = chainOf(item.chainId);
  const customer = asked ? accountKey(asked) : null;
  const id = idOf(item);
  const { chainId, contract } = item;
  const { search, collection } = await startSearchOf(chain, { chainId, contract }, { budget: BUDGET });
  const isNft = collection.standard === "erc721" && id !== undefined;
  const [[functions], { timeline, findings }, owner] = await Promise.all([
    readRefundFunctions(search, [collection], id),
    readWithClock(chain, [item], { account: customer }),
    isNft && readNumber(chain.client, { to: collection.address, data: encodeCall(OWNER.signature, [id]) }, "latest"),
  ]);

  const holding = orRefundError(findings[0]!, holdingOf);
  const isHeld = !(holding instanceof RefundError) && holding.isHolder;
  const holder = owner ? toAddress(owner) : isHeld ? customer! : undefined;
  const isSold = !!holder && isBuyer(collection, holder);
  const unit = orRefundError(findings[0]!, (results) => {
    const deadline = results.value("deadline");
    return deadline === undefined ? undefined : unitOf(results, deadline, timeline);
  });

  const [plan, returned] = await Promise.all([
    // A refusal or a fault here only leaves a detail out: the caller makes a dry run of its own.
    isSold ? prepare(chainOf, [{ item }], { account: holder }).catch(() => undefined) : undefined,
    findLatestReturn(search, functions!, id, customer ?? (functions!.takesNothing ? holder : undefined)),
  ]);
  const payload = plan?.calls[0]?.payload as Payload | undefined;
  const { dialect, kind } = functions!;
  const tried = payload && decodeCall(functions!, payload.account, payload.data)?.signature;
  return defined({
    holder: isSold ? holder : undefined,
    detected: defined({
      token: dialect || collection.standard ? kind : undefined,
      dialect: dialect?.name,
      deadlineUnit: unit instanceof RefundError ? undefined : unit,
      call: tried ?? (dialect?.refund.length === 1 ? dialect.refund[0] : await findInCode(search, functions!)),
    }),
    paysSmartAccount: payload && (await paysContract(search, payload)),
    returned,
  });
}

/** With no dry run that passes, the first of the dialect's calls that the contract's own code has. */
async function findInCode({ chain, head }: Search, { dialect, target }: RefundFunctions): Promise<string | undefined> {
  const code = dialect && (await request<Hex>(chain.client, "eth_getCode", target, toHex(head)));
  return dialect?.refund.find((signature) => code!.includes(selectorOf(signature).slice(2)));
}

/** An ERC-721 token's own transfers show its return, whoever made it. For any other item it takes an account. */
async function findLatestReturn(
  search: Search,
  functions: RefundFunctions,
  id: bigint | undefined,
  account: Address | undefined,
): Promise<RefundChainReturn | undefined> {
  const { collection, kind, takesNothing } = functions;
  const isOfItem = ({ lines }: RefundChainReturn): boolean =>
    lines.some(({ item }) => item.tokenId === id || item.tokenId === undefined);
  if (kind !== "erc721" || takesNothing || id === undefined) {
    if (!account) return undefined;
    const isEnough = (found: Found[]): boolean => joinClaims(found).some(isOfItem);
    const { found } = await searchReturns(search, [functions], { account, cursor: createReturnsCursor(), isEnough });
    return joinClaims(found).find(isOfItem);
  }

  const filter = { address: collection.address, topics: [TRANSFER, null, null, pad(numberToHex(id))] };
  let read = 0;
  for await (const logs of walkLogs(search, [collection], [filter], {})) {
    for (const { topics, transactionHash } of logs) {
      if (!BigInt(topics[1]!) || read++ === MOST_TRANSFERS) return undefined;
      const mined = await readMined(search, transactionHash!);
      const found = await readReturns(search, functions, mined).catch(unlessUnconfirmed);
      const returned = joinClaims(found).find(isOfItem);
      if (returned) return returned;
    }
  }
  return undefined;
}

function unlessUnconfirmed(error: unknown): Found[] {
  if (error instanceof RefundError && error.code !== "unreachable") return [];
  throw error;
}

/** Makes the holder a contract by a state override, and has it make the same return at someone else's bidding. */
async function paysContract({ chain, head }: Search, payload: Payload): Promise<boolean | undefined> {
  const { account, to, data, steps, payout, currency } = payload;
  if (steps || !Number(payout)) return undefined;
  const message = { from: NOBODY, to: account, data: encodeCall("execute(address,bytes)", [to, data]) };
  const result = await ifOffered(
    call(chain.client, message, toHex(head), { [account]: { code: CONTRACT_HOLDER_CODE } }),
  );
  // With no data, the node has ignored the override.
  if (!result || (result.ok && result.data === "0x")) return undefined;
  return result.ok && (currency?.token !== NATIVE || BigInt(result.data) > 0n);
}
