import { formatAmount } from "refundkit/core";
import { skipHours } from "../actions";
import { catalog, inCoin, inEther } from "../chain";
import { useShop } from "../shop-context";

const skips = { "+1 hour": 1, "+1 day": 24, "+1 week": 7 * 24 };
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** What no real shop has: a choice of who you are, and of what time it is. */
export function Controls({ person, onPersonChange }: { person: string; onPersonChange: (name: string) => void }) {
  const { wallet, inventory, isBusy, act } = useShop();
  const holdings = inventory?.holdings;
  return (
    <section className="controls" aria-label="Local chain">
      <div>
        <select aria-label="Account" value={person} onChange={(event) => onPersonChange(event.target.value)}>
          <option value="">No wallet</option>
          {catalog.people.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {holdings && holdings.account === wallet?.account.address && (
          <span className="balance">
            {formatAmount(inEther(holdings.ether))} · {formatAmount(inCoin(holdings.coin))}
          </span>
        )}
      </div>
      <div>
        {inventory && <time>{clock.format(inventory.now)}</time>}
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
