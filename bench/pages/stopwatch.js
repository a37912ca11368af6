import { createRoot } from "react-dom/client";
import "./grid.css";

export const idsUpTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

export function chainOf(id, more) {
  const nativeCurrency = { name: "Ether", symbol: "ETH", decimals: 18 };
  const rpcUrls = { default: { http: [`${location.origin}/rpc/${id}`] } };
  return { id, name: "Bench", nativeCurrency, rpcUrls, ...more };
}

/** Milliseconds from `act` until the frame is painted in which `count` elements match. */
export function timeUntil(selector, count, act) {
  const start = performance.now();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelectorAll(selector).length < count) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve({ time: performance.now() - start })));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-status", "data-kind"] });
    act();
  });
}

/** Times a cold start: clients and sources are made inside `app`. */
export function timeRender(selector, count, app) {
  return timeUntil(selector, count, () => createRoot(document.getElementById("root")).render(app()));
}
