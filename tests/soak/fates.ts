import { encodeFunctionData } from "viem";
import { broadcast, DECLINED, walletError } from "../support/wallet";
import { operation, randomHash, relay } from "../support/wallet-accounts";

/** Sends the call as this kind of account does, and gives what its wallet would answer. */
async function sendCall({ evm, world, shopper, prompt }) {
  const { kind, contract, relayer } = shopper;
  if (kind === "plain") return prompt.send();
  const id = randomHash();
  const transactionHash = await (kind === "safe"
    ? relay(evm, contract, "execTransaction", [id, prompt.to, prompt.data], relayer)
    : relay(evm, world.entryPoint, "handleOps", [[operation(contract, prompt, id)]], relayer));
  if (kind === "safe") return id;
  shopper.statuses[id] = { status: 100, receipts: [{ transactionHash }] };
  return { id };
}

const approve = async (scene) => scene.prompt.answer(await sendCall(scene));
const isPlain = ({ kind }) => kind === "plain";
const isNft = (_buyer, { quantity }) => !quantity;

/**
 * What can become of a return. `answer` runs at the prompt, and `meanwhile` before the block.
 * `unpaid` is how the store must end if the chain shows no refund; `pending` where it can have no proof.
 * `anyStep`: it can also befall each transaction of a return that has several.
 */
export const FATES = [
  { name: "lands", anyStep: true, answer: approve },
  { name: "is declined", anyStep: true, answer: ({ prompt }) => prompt.fail(DECLINED), unpaid: "none" },
  {
    name: "lands, but the wallet's answer is lost",
    anyStep: true,
    answer: async (scene) => (await sendCall(scene), scene.prompt.fail(walletError(-32603, "Request timed out"))),
  },
  { name: "is approved after a reload", anyStep: true, answer: (scene) => (scene.shopper.reload(), sendCall(scene)) },
  { name: "is sped up", anyStep: true, suits: isPlain, answer: approve, meanwhile: ({ prompt }) => prompt.replace() },
  {
    name: "is cancelled",
    anyStep: true,
    suits: isPlain,
    answer: approve,
    needsLink: true,
    meanwhile: ({ prompt }) => prompt.cancel(),
    unpaid: "cancelled",
  },
  {
    name: "runs out of gas",
    anyStep: true,
    suits: isPlain,
    answer: ({ prompt }) => prompt.approve({ gas: 23_000n }),
    unpaid: "unknown",
  },
  {
    name: "expires on the way",
    suits: isNft,
    answer: approve,
    meanwhile: ({ evm, sale, shopper }) => {
      const data = encodeFunctionData({
        abi: sale.abi,
        functionName: "setDeadline",
        args: [shopper.line.item.tokenId, 1n],
      });
      return broadcast(evm, { from: evm.seller, to: sale.address, data, tip: 9n });
    },
    unpaid: "expired",
  },
  {
    name: "is never answered, and the item is given away",
    suits: (buyer, line) => isPlain(buyer) && isNft(buyer, line),
    answer: ({ evm, world, shopper, sale }) =>
      broadcast(evm, { from: shopper.address, to: sale.address, data: world.giftOf(sale, shopper, shopper.line.item) }),
    unpaid: "pending",
  },
  { name: "is never answered, and started again", startsAgain: true, answer: approve },
];

/** Undoes the last block, lets the stores see that, and sends its transactions again. */
export async function reorganise(evm, whileUndone) {
  const { transactions } = await evm.client.getBlock();
  const request = (method, ...params) => evm.client.request({ method, params });
  const signed = await Promise.all(transactions.map((hash) => request("eth_getRawTransactionByHash", hash)));
  await request("anvil_reorg", 1, []);
  await whileUndone();
  for (const bytes of signed) await request("eth_sendRawTransaction", bytes);
  await evm.mine();
}
