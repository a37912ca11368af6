import { formatAmount } from "refundkit/core";
import type { Address } from "viem";
import { skipHours } from "../actions";
import { catalog, client, inCoin, inEther, tokenAbi } from "../chain";
import { useChainValue, useShop } from "../shop-context";

const skips = { "+1 hour": 1, "+1 day": 24, "+1 week": 7 * 24 };
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function readBalances(address: Address) {
  const [ether, coin] = await Promise.all([
    client.getBalance({ address }),
    client.readContract({ address: catalog.coin.address, abi: tokenAbi, functionName: "balanceOf", args: [address] }),
  ]);
  return { ether, coin };
}

async function readTime(blockTag: "pending"): Promise<number> {
  return Number((await client.getBlock({ blockTag })).timestamp) * 1000;
}

/** What no real shop has: a choice of who you are, and of what time it is. */
export function Controls({ person, onPersonChange }: { person: string; onPersonChange: (name: string) => void }) {
  const { wallet, isBusy, act } = useShop();
  const account = wallet?.account.address;
  const balances = useChainValue(account, readBalances);
  const now = useChainValue("pending", readTime);
  return (
    <section className="controls" aria-label="Local chain">
      <div>
        <select aria-label="Account" value={person} onChange={(event) => onPersonChange(event.target.value)}>
          <option value="">No wallet</option>
          {catalog.people.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {balances && (
          <span className="balance">
            {formatAmount(inEther(balances.ether))} · {formatAmount(inCoin(balances.coin))}
          </span>
        )}
      </div>
      <div>
        {now && <time>{clock.format(now)}</time>}
        <div>
          {Object.entries(skips).map(([label, hours]) => (
            <button key={label} disabled={isBusy} onClick={() => act(() => skipHours(hours))}>
              {label}
            </button>
          ))}
        </div>
      </div>
    </section>
  );
}
