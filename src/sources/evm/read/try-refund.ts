import { type Hex, hexToString } from "viem";
import { RefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { isRequest } from "../dialects/calls.js";
import { call } from "../rpc/call.js";
import { encodeCall, selectorOf } from "../rpc/calldata.js";
import { type Sample, sampleHolders } from "./holders.js";
import { settingToPaste } from "./identify-by-code.js";
import { type ItemResults, type Trial } from "./item-results.js";
import { coinsPaidBy } from "./pays-in-coin.js";
import { refundMessage } from "./refund-call.js";
import { type Attempt, type Simulation, tryCalls } from "./scanner.js";

interface RefundAttempt extends Attempt {
  signature: string;
  sample: Sample;
}

const SAMPLES = 24;
const AT_ONCE = 3;
const ERC20_INSUFFICIENT_BALANCE = selectorOf("ERC20InsufficientBalance(address,uint256,uint256)");

/** For contracts with no view of a window: whether the refund call works now, for any holder of these items. */
export async function tryRefunds(simulation: Simulation, groups: readonly ItemResults[][]): Promise<Trial[]> {
  const attempts = groups.map((items) => sampleHolders(items, SAMPLES).flatMap(attemptsOf));
  const all = attempts.flat();
  const outcomes = await tryCalls(simulation, all);
  const outcomeOf = new Map(all.map((attempt, place) => [attempt, outcomes[place]]));

  return mapAtMost(AT_ONCE, attempts, async (own): Promise<Trial> => {
    if (!own.length) return "untried";
    const { contract } = own[0]!.sample.itemResults;
    const { item, claim } = contract.dialect!;
    const passed = own.filter((attempt) => outcomeOf.get(attempt)?.passed);
    if (passed.some((attempt) => outcomeOf.get(attempt)!.took && !isRequest(attempt.signature))) return "open";

    const [first] = passed;
    if (!first) {
      const lacksCoins = own.some((attempt) => cannotPay(outcomeOf.get(attempt)?.reply));
      return lacksCoins || (await passesUntouched(simulation, own)) ? "open" : "shut";
    }
    const paying = passed.find((attempt) => outcomeOf.get(attempt)!.gain);
    const pays = paying ? true : (await coinsPaidBy(simulation, [first]))[0];
    if (!pays && claim.length && (item || isRequest(first.signature))) return "open-paid-later";
    if (item || outcomeOf.get(paying ?? first)!.took) return pays === 0n && item ? "shut" : "open";
    if (pays === 0n) return "shut";
    const { signature } = paying ?? first;
    return new RefundError(
      "needs-setting",
      `${signature}, selector ${selectorOf(signature)}, of ${first.to} pays and takes no token, so it may be a refund or a rebate. ` +
        settingToPaste(contract, `refund: "${signature}", item: "kept"`),
    );
  });
}

function attemptsOf(sample: Sample): RefundAttempt[] {
  const { itemResults, account, holding, quantity } = sample;
  const { dialect, address } = itemResults.contract;
  const line = {
    itemResults: { contract: itemResults.contract, id: itemResults.contract.kind === "erc20" ? undefined : sample.id },
    quantity,
  };
  return dialect!.refund.flatMap((signature) => {
    const message = refundMessage(signature, [line], account);
    return message
      ? {
          ...message,
          signature,
          sample,
          isFunded: true,
          token: { address, id: sample.id, holding, approval: approvalOf(sample) },
        }
      : [];
  });
}

function approvalOf({ itemResults: { contract }, id }: Sample): Hex | undefined {
  const { refundContract } = contract.settings;
  if (!refundContract) return undefined;
  return contract.kind === "erc1155"
    ? encodeCall("setApprovalForAll(address,bool)", [refundContract, true])
    : encodeCall("approve(address,uint256)", [refundContract, id]);
}

/** Some contracts refuse an account that has code, as a holder has while the scanner acts for it. */
async function passesUntouched({ chain, block }: Simulation, attempts: RefundAttempt[]): Promise<boolean> {
  const { sample } = attempts[0]!;
  if (sample.itemResults.isLocked()) return true;
  const results = await Promise.all(
    attempts.flatMap(({ from, to, data, sample: each }) =>
      each === sample ? call(chain.client, { from, to, data }, block) : [],
    ),
  );
  return results.some((result) => result.ok || cannotPay(result.data));
}

/** The call got as far as paying. That is for a dry run to explain, and no sign that returns are shut. */
function cannotPay(revert: Hex = "0x"): boolean {
  return (
    revert.startsWith(ERC20_INSUFFICIENT_BALANCE) ||
    /insufficient|exceeds balance|transfer failed/i.test(hexToString(revert))
  );
}
