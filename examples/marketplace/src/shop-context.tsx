import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { useRefundStore } from "refundkit";
import { client, type Wallet } from "./chain";
import { type Inventory, readInventory } from "./inventory";

interface Connection {
  wallet: Wallet | undefined;
  /** Stands in for a wallet's own prompt. */
  connect(): Wallet;
}

interface Shop extends Connection {
  /** Left out until it has been read. */
  inventory: Inventory | undefined;
  notice: { text: string; isError?: boolean } | undefined;
  isBusy: boolean;
  /** Changes something on the chain, then says `done`. */
  act(change: () => Promise<void>, done?: string): Promise<void>;
}

const ShopContext = createContext<Shop | null>(null);

export const useShop = (): Shop => useContext(ShopContext)!;

export function ShopProvider({ wallet, connect, children }: Connection & { children: ReactNode }) {
  const refunds = useRefundStore();
  const [inventory, setInventory] = useState<Inventory>();
  const [notice, setNotice] = useState<Shop["notice"]>();
  const [isBusy, setBusy] = useState(false);
  const [changes, setChanges] = useState(0);
  const account = wallet?.account.address;

  useEffect(() => client.watchBlockNumber({ onBlockNumber: () => setChanges((count) => count + 1) }), []);

  useEffect(() => {
    let isCurrent = true;
    readInventory(account).then(
      (fresh) => isCurrent && setInventory(fresh),
      () => isCurrent && setNotice({ text: "The local chain is not answering. Run npm start again.", isError: true }),
    );
    return () => void (isCurrent = false);
  }, [account, changes]);

  useEffect(() => {
    if (!notice || notice.isError) return;
    const timer = setTimeout(() => setNotice(undefined), 5_000);
    return () => clearTimeout(timer);
  }, [notice]);

  const act: Shop["act"] = async (change, done) => {
    setBusy(true);
    setNotice(undefined);
    try {
      await change();
      // refundkit would see the change at its next poll; this only saves the wait.
      await refunds.refresh();
      if (done) setNotice({ text: done });
    } catch (error) {
      console.error(error);
      setNotice({ text: "That didn’t go through.", isError: true });
    }
    setChanges((count) => count + 1);
    setBusy(false);
  };

  return <ShopContext value={{ wallet, connect, inventory, notice, isBusy, act }}>{children}</ShopContext>;
}
