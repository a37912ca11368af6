import { createRoot } from "react-dom/client";
import { RefundProvider } from "refundkit";
import { demoSource } from "refundkit/testing";
import { RefundPanel } from "@/components/refund-panel";

const demo = demoSource();
const item = { ...demo.items.divisible, paysPercent: 50 };
demo.set(item);
Object.assign(window, { refunded: () => `${demo.refunded("alice")}` });

createRoot(document.getElementById("root")!).render(
  <RefundProvider source={demo} wallet={demo.wallet()} storage={null}>
    <RefundPanel item={item} className="m-4 max-w-sm" />
  </RefundProvider>,
);
