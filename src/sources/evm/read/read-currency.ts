import type { Address } from "viem";
import { RefundError } from "../../../state/error.js";
import type { Chain } from "../chain.js";
import { callViews } from "../lens/call-views.js";
import type { Block } from "../rpc/request.js";
import { NATIVE, NOBODY } from "../rpc/values.js";
import { type Currency, currencyOn, currencyTarget, nativeCurrency } from "./currency.js";

/** Asks the chain, unless the token is the chain's own currency. An outage throws. */
export async function readCurrency(
  chain: Chain,
  token: Address,
  block: Block = "latest",
): Promise<Currency | undefined> {
  if (token === NATIVE) return nativeCurrency(chain);
  const [reply] = (await callViews(chain, [currencyTarget(chain, token)], NOBODY, block)).replies;
  if (reply instanceof RefundError && reply.code === "unreachable") throw reply;
  return reply instanceof RefundError ? undefined : currencyOn(chain, token, reply!.results);
}
