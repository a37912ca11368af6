import "@fontsource/inter/400.css";
import "@fontsource/inter/500.css";
import "@fontsource/inter/600.css";
import "@fontsource/inter/700.css";
import "./page.css";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { RefundProvider } from "refundkit";
import { demoSource } from "refundkit/testing";
import { LOCALES } from "../../../stories/support/locales.js";
import { askInWalletModal } from "./wallet-modal.js";

/** Shows a scene on a demo chain, which the test then drives as `window.demo`. */
export async function mount(Scene, { demo: options, item: changes, locale, theme, isHeld, hasWalletModal, ...props }) {
  await Promise.all([...document.fonts].map((face) => face.load()));
  const demo = demoSource({ now: Date.UTC(2030, 2, 1, 12), ...options });
  const item = { ...demo.items.refundable, ...changes };
  demo.set(item);

  let release;
  const held = isHeld && new Promise((resolve) => (release = resolve));
  const sent = [];
  const source = {
    ...demo,
    read: async (...args) => (await held, demo.read(...args)),
    prepare: (...args) => demo.prepare(...args),
    async send(...args) {
      sent.push(args[0]);
      if (hasWalletModal) await askInWalletModal();
      return demo.send(...args);
    },
  };
  Object.assign(window, { demo, item, release, sent, askInWalletModal });

  const [root, wallet] = [createRoot(document.querySelector("main")), demo.wallet()];
  window.setLocale = (name) =>
    flushSync(() =>
      root.render(
        <RefundProvider source={source} wallet={wallet} storage={null} copy={LOCALES[name]} theme={theme}>
          <Scene item={item} items={demo.items} {...props} />
        </RefundProvider>,
      ),
    );
  window.setLocale(locale);
}
