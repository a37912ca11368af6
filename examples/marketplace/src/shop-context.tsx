import { createContext, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { useRefundStore } from "refundkit";
import { client, type Wallet } from "./chain";
import { type Listing, readListings } from "./listings";

interface Shop {
  wallet: Wallet | undefined;
  /** Left out until they have been read. */
  listings: Listing[] | undefined;
  notice: { text: string; isError?: boolean } | undefined;
  isBusy: boolean;
  /** Changes something on the chain, then says `done`. Gives whether it went through. */
  act(change: () => Promise<void>, done?: string): Promise<boolean>;
}

const OUTAGE = { text: "The local chain is not answering. Is npm start still running?", isError: true };
const ShopContext = createContext<Shop | null>(null);
/** The newest block, or nothing while the chain does not answer. */
const BlockContext = createContext<bigint | undefined>(undefined);

export const useShop = (): Shop => useContext(ShopContext)!;

/** What `read` gives for `key`, read again at each block. */
export function useChainValue<Key, Value>(key: Key | undefined, read: (key: Key) => Promise<Value>): Value | undefined {
  const block = useContext(BlockContext);
  const [last, setLast] = useState<{ key: Key; value: Value }>();
  useEffect(() => {
    if (key === undefined || block === undefined) return;
    let isCurrent = true;
    // An outage has its own notice, and the chain's coming back causes another read.
    read(key).then((value) => isCurrent && setLast({ key, value }), console.warn);
    return () => void (isCurrent = false);
  }, [key, read, block]);
  return last?.key === key ? last?.value : undefined;
}

export function ShopProvider({ wallet, children }: Pick<Shop, "wallet"> & { children: ReactNode }) {
  const [block, setBlock] = useState<bigint | "down">();
  const readBlock = () => client.getBlockNumber().then(setBlock, () => setBlock("down"));
  useEffect(() => {
    void readBlock();
    const timer = setInterval(readBlock, 1_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <BlockContext value={block === "down" ? undefined : block}>
      <ShopState wallet={wallet} isDown={block === "down"} onChange={readBlock}>
        {children}
      </ShopState>
    </BlockContext>
  );
}

interface ShopStateProps extends Pick<Shop, "wallet"> {
  isDown: boolean;
  onChange(): Promise<void>;
  children: ReactNode;
}

function ShopState({ wallet, isDown, onChange, children }: ShopStateProps) {
  const refunds = useRefundStore();
  const listings = useChainValue("market", readListings);
  const [notice, setNotice] = useState<Shop["notice"]>();
  const [isBusy, setBusy] = useState(false);
  // Two clicks can come before React has rendered the first.
  const isActing = useRef(false);

  useEffect(() => {
    if (!notice) return;
    const timer = setTimeout(() => setNotice(undefined), 5_000);
    return () => clearTimeout(timer);
  }, [notice]);

  const act: Shop["act"] = async (change, done) => {
    if (isActing.current) return false;
    setBusy((isActing.current = true));
    setNotice(undefined);
    try {
      await change();
      // refundkit would see the change at its next poll; this only saves the wait.
      await Promise.all([refunds.refresh(), onChange()]);
      if (done) setNotice({ text: done });
      return true;
    } catch (error) {
      console.error(error);
      setNotice({ text: "That didn’t go through.", isError: true });
      return false;
    } finally {
      setBusy((isActing.current = false));
    }
  };

  const shop = { wallet, listings, notice: isDown ? OUTAGE : notice, isBusy, act };
  return <ShopContext value={shop}>{children}</ShopContext>;
}
