import "refundkit/styles.css";
import "./shop.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app";
import { catalog } from "./chain";

// Each `npm start` makes a new chain with the same addresses, to which returns made on the last one do not belong.
if (localStorage.getItem("sandglass:chain") !== catalog.genesis) {
  for (const key of Object.keys(localStorage)) if (key.startsWith("refundkit:")) localStorage.removeItem(key);
  localStorage.setItem("sandglass:chain", catalog.genesis);
}

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
