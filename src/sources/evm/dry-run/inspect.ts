import type { Address } from "viem";
import type { RefundContext, RefundOutlook } from "../../../state/source.js";
import type { RefundItem, RefundResale } from "../../../state/types.js";
import { accountKey, contractOf, NOBODY, toAddress } from "../rpc/address.js";
import { encodeCall } from "../rpc/calldata.js";
import type { Chain, ChainFinder } from "../chain.js";
import { ownerOf } from "../read/holding.js";
import type { Message } from "../rpc/request.js";
import { type Candidate, candidateOf, refusalByFacts } from "./candidate.js";
import { readFresh } from "./read-fresh.js";
import { dryRunLine } from "./dry-run-line.js";
import { measureBySimulation } from "./measure.js";
import { type Pass, type Refusal, dryRunCallOf } from "./dry-run.js";
import { DryRunContext } from "./context.js";

/** Dry-runs a return by the item's holder, and then a transfer to a stranger and a return by them. */
export async function inspect(
  chainOf: ChainFinder,
  item: RefundItem,
  { account }: RefundContext,
): Promise<RefundOutlook> {
  const chain = chainOf(item.chainId);
  const setting = chain.settings.get(contractOf(item))?.resale;
  const held = await asHolder(chain, item, account ? accountKey(account) : null);
  if (!held || refusalByFacts(held.candidate)) return { resale: setting ?? "unknown" };

  const { run, candidate } = held;
  const outcome = await dryRunLine(run, candidate);
  const pays = paysHolder(outcome);
  return { resale: setting ?? (await resaleOf(run, candidate, outcome)), ...(pays !== undefined && { pays }) };
}

/** Only an ERC-721 token names its holder. For any other, the account must be one. */
async function asHolder(
  chain: Chain,
  item: RefundItem,
  account: Address | null,
  isLastTry = false,
): Promise<{ run: DryRunContext; candidate: Candidate } | undefined> {
  const { timeline, findings } = await readFresh(chain, [item], account);
  const itemResults = findings[0]!;
  if (itemResults instanceof Error) throw itemResults;
  const candidate = candidateOf({ item }, itemResults, timeline);
  if (account && candidate.facts.isHolder) return { run: new DryRunContext(chain, account, timeline), candidate };
  const owner = itemResults.id === undefined || isLastTry ? undefined : ownerOf(itemResults);
  return owner ? asHolder(chain, item, toAddress(owner), true) : undefined;
}

function paysHolder(outcome: Pass | Refusal): boolean | undefined {
  if ("reason" in outcome) return outcome.reason === "seller-cannot-pay" ? false : undefined;
  return outcome.call.payout ? outcome.call.payout.value > 0n : undefined;
}

async function resaleOf(run: DryRunContext, asked: Candidate, own: Pass | Refusal): Promise<RefundResale> {
  const pass = "call" in own ? own : undefined;
  const candidate = pass?.candidates[0] ?? asked;
  const transfer = transferOf(candidate, run.account);
  const dryRunCall =
    transfer && dryRunCallOf(pass?.signature ?? asked.itemResults.contract.dialect!.refund[0]!, [candidate], NOBODY);
  const measurement = dryRunCall && (await measureBySimulation(run, dryRunCall, [transfer]));
  if (!measurement) return "unknown";

  const flow = measurement === "reverted" ? undefined : measurement.flows.find(({ received }) => received > 0n);
  if (flow) return flow.received >= (pass?.flow?.received ?? 0n) ? "transfers" : "unknown";
  // The stranger's failure is down to the resale only if the holder was paid, or is refused for not being the buyer.
  const isForBuyerOnly = "reason" in own ? ["not-eligible", "not-owner"].includes(own.reason) : !!own.flow;
  return isForBuyerOnly ? "ends" : "unknown";
}

function transferOf({ itemResults: { contract, id }, quantity }: Candidate, from: Address): Message | undefined {
  const calls = {
    erc721: () => encodeCall("transferFrom(address,address,uint256)", [from, NOBODY, id]),
    erc1155: () =>
      encodeCall("safeTransferFrom(address,address,uint256,uint256,bytes)", [from, NOBODY, id, quantity, "0x"]),
    erc20: () => encodeCall("transfer(address,uint256)", [NOBODY, quantity]),
  };
  return contract.kind === "escrow" ? undefined : { from, to: contract.address, data: calls[contract.kind]() };
}
