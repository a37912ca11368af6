import { useContext, useEffect, useInsertionEffect, useLayoutEffect, useMemo } from "react";
import type { ReactElement, ReactNode } from "react";
import { formatDate } from "../copy/format.js";
import { assertSealed } from "../copy/seal.js";
import type { RefundCopy, RefundWording } from "../copy/types.js";
import { quoted, RefundError } from "../state/error.js";
import type { RefundSource } from "../state/source.js";
import { assembleStore } from "../store/store.js";
import type { RefundStoreOptions } from "../store/types.js";
import { type RefundSettings, type RefundTheme, SettingsContext, useSettings } from "./context.js";
import { useLatest } from "./react-utils.js";
import { useSubscribedView, ViewContext } from "./use-view.js";

export interface RefundProviderProps<Wallet = unknown> extends Omit<RefundStoreOptions<Wallet>, "source"> {
  /** Make it once, outside the render: a new source starts a new cache. Without one, only words and theme are set. */
  source?: RefundSource<Wallet>;
  /** A BCP 47 tag, for dates and numbers. Default: the browser's, if that is in the copy's language. */
  locale?: string;
  /** An IANA name, such as "Europe/Berlin". Default: the device's. */
  timeZone?: string;
  /** A locale import, or what `defineCopy` made. Default: English. */
  copy?: RefundCopy;
  /** Default: `system`. */
  theme?: RefundTheme;
  /** Opens the host's way to connect a wallet. With it, a visitor is offered "Connect wallet". Default: none. */
  onConnect?: () => void;
  children?: ReactNode;
}

// React 18 warns of layout effects on a server.
const useBeforePaint = typeof document === "undefined" ? useEffect : useLayoutEffect;

/**
 * Gives a source, a wallet and the words to every component inside.
 *
 * @example
 * <RefundProvider source={source} wallet={walletClient}>{children}</RefundProvider>
 */
export function RefundProvider<Wallet>(props: RefundProviderProps<Wallet>): ReactElement {
  const outer = useSettings();
  const { source, wallet, account, storage, initialData, onEvent, onReturned, children } = props;
  const {
    copy = outer.wording.copy,
    locale = outer.serverWording.locale,
    timeZone = outer.wording.timeZone,
    theme = outer.theme,
    onConnect = outer.onConnect,
  } = props;

  // eslint-disable-next-line react-hooks/exhaustive-deps -- a storage written inline must not start a new store
  const controls = useMemo(() => source && assembleStore({ source, storage }), [source]);
  // During the render, because the children read it in this same pass. It only fills a cache.
  useMemo(() => initialData && controls?.hydrate(initialData), [controls, initialData]);

  // Ahead of the children's refs and effects, which may report a bad item.
  useInsertionEffect(() => controls?.handle({ onEvent, onReturned }));
  useBeforePaint(() => controls?.connect(wallet, account));
  useBeforePaint(() => controls?.start(), [controls]);
  // Not with the layout effect, which React also undoes while a Suspense fallback shows.
  useEffect(() => controls?.store.destroy, [controls]);

  const store = controls?.store ?? outer.store;
  const hasWallet = controls ? !!wallet : outer.hasWallet;
  const connect = useLatest(onConnect);
  const canConnect = !!onConnect;
  const settings = useMemo(
    (): RefundSettings => ({
      store,
      hasWallet,
      theme,
      onConnect: canConnect ? () => connect.current?.() : undefined,
      ...wordingsOf({ copy, locale, timeZone }),
    }),
    [store, hasWallet, theme, canConnect, connect, copy, locale, timeZone],
  );
  // A page's first date costs some 15 ms of loading time zones, which is best spent while the first read is out.
  useEffect(() => void (controls && formatDate(0, "day", settings.wording)), [controls, settings.wording]);
  return (
    <SettingsContext.Provider value={settings}>
      {useContext(ViewContext) ? <ViewAnew>{children}</ViewAnew> : children}
    </SettingsContext.Provider>
  );
}

/** A provider inside a RefundRoot shows that root's item with its own settings. */
function ViewAnew({ children }: { children: ReactNode }): ReactElement {
  return <ViewContext.Provider value={useSubscribedView({})}>{children}</ViewContext.Provider>;
}

function wordingsOf({ copy, timeZone, ...given }: RefundWording): Pick<RefundSettings, "wording" | "serverWording"> {
  if (copy) assertSealed(copy);
  const locale = given.locale?.trim().replaceAll("_", "-");
  try {
    // Fails here, by name, and not in the middle of some card.
    if (locale !== undefined || timeZone !== undefined) new Intl.DateTimeFormat(locale, { timeZone });
  } catch (cause) {
    const message = `Bad locale ${quoted(locale)} or timeZone ${quoted(timeZone)}. Give ones like "de-DE" and "Europe/Berlin".`;
    throw new RefundError("invalid-option", message, { cause });
  }
  const language = (copy?.language ?? "en").split("-")[0];
  const browsers =
    typeof document === "undefined" ? undefined : navigator.language.match(`^${language}(-\\w{2,4})+$`)?.[0];
  return {
    wording: { copy, timeZone, locale: locale ?? browsers },
    serverWording: { copy, locale, timeZone: timeZone ?? "UTC" },
  };
}
