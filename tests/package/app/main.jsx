import { StrictMode, version } from "react";
import { createRoot } from "react-dom/client";
import { createWalletClient, custom } from "viem";
import App from "./App";

const wallet = window.ethereum && createWalletClient({ transport: custom(window.ethereum) });

document.documentElement.dataset.react = version;
createRoot(document.getElementById("root")).render(
  <StrictMode>
    <App wallet={wallet} />
  </StrictMode>,
);
