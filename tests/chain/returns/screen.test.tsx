// @vitest-environment jsdom
import "../../support/dom";
import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { StrictMode } from "react";
import { RefundButton, RefundProvider, useReturns } from "refundkit";
import { formatAmount } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startNode } from "../../support/evm-node";
import { chainForFile, sellNft } from "../../support/evm-shop";
import { Owned, part } from "../../support/page";
import { outages } from "../../support/proxy-faults";
import { scriptedWallet, walletError } from "../../support/wallet";
import { holdBlocks, linkTo, soon } from "./visit";

const evm = chainForFile();
const REFUNDED = "You were refunded 0.5 ETH.";

const buttons = (name) => screen.findAllByRole("button", { name }, { timeout: 15_000 });
const shows = (name, text) => soon(() => expect(part(name)).toHaveTextContent(text));

async function ready(name, index = 0) {
  const button = (await buttons(name))[index];
  await soon(() => expect(button).toBeEnabled());
  return button;
}
const press = async (name, index?) => user.click(await ready(name, index));

async function openPage({ beside = undefined, isConnected = true, quirk = undefined, chain = undefined } = {}) {
  const item = { ...(await sellNft(evm, "TimedNft")).item, name: "Dune #1" };
  const node = await startNode(evm, (call, forward) => page.quirk?.(call, forward), chain);
  const wallet = scriptedWallet(evm, evm.buyer);
  onTestFinished(wallet.install());
  const client = wallet.client();
  const onReturned = vi.fn();
  let source = evmSource({ clients: [node.client] });

  const tree = () => (
    <StrictMode>
      <RefundProvider source={source} wallet={isConnected ? client : null} onConnect={connect} onReturned={onReturned}>
        <Owned item={item} />
        {beside?.(item)}
      </RefundProvider>
    </StrictMode>
  );
  const connect = () => ((isConnected = true), rendered.rerender(tree()));
  const page = {
    quirk,
    wallet,
    onReturned,
    reload() {
      rendered.unmount();
      source = evmSource({ clients: [node.client] });
      rendered = render(tree());
    },
    prompt: (index = 0) => soon(() => (expect(wallet.prompts).toHaveLength(index + 1), wallet.prompts[index])),
    async confirm(index?) {
      await press("Request return");
      await press("Confirm return");
      return page.prompt(index);
    },
  };
  let rendered = render(tree());
  return page;
}

describe("before the wallet", () => {
  it("a visitor is offered the shop's own way to connect", async () => {
    const { wallet } = await openPage({ isConnected: false });
    await shows("badge", "Refundable until");
    expect(wallet.asked).toEqual([]);
    await press("Connect wallet");
    await shows("button", "Request return");
  });

  it("an outage offers to check again, and claims nothing", async () => {
    const page = await openPage({ quirk: outages["an HTML error page"] });
    await shows("button", "Check again");
    expect(document.body).not.toHaveTextContent(/Final sale|Refundable/);
    page.quirk = undefined;
    await press("Check again");
    await shows("button", "Request return");
  });

  it("a change of account with the dialog open sends nothing", async () => {
    const { wallet } = await openPage();
    await press("Request return");
    await ready("Confirm return");
    act(() => wallet.switchAccount(evm.other));
    await shows("modal", "doesn’t hold the item");
    expect(screen.queryByRole("button", { name: "Confirm return" })).toBeNull();
    expect(wallet.prompts).toEqual([]);
  });

  it("a change of chain with the dialog open is undone, and the dialog is gone before the wallet's", async () => {
    const { wallet, prompt } = await openPage();
    await press("Request return");
    const confirm = await ready("Confirm return");
    wallet.chainId = 1;
    const move = wallet.methods.wallet_switchEthereumChain;
    let seen;
    wallet.methods.wallet_switchEthereumChain = (chain) => (
      (seen = [part("modal"), document.body.style.pointerEvents]),
      move(chain)
    );
    await user.click(confirm);
    await prompt();
    expect([seen, wallet.chainId]).toEqual([[null, ""], evm.chain.id]);
  });
});

describe("one return asks once", () => {
  it("for a double click", async () => {
    const { wallet, prompt, onReturned } = await openPage();
    await press("Request return");
    const confirm = await ready("Confirm return");
    act(() => [confirm.click(), confirm.click()]);
    await (await prompt()).approve();
    await soon(() => expect(onReturned).toHaveBeenCalledOnce());
    expect(wallet.prompts).toHaveLength(1);
  });

  it("with two buttons for one item", async () => {
    const { wallet, confirm } = await openPage({ beside: (item) => <RefundButton item={item} /> });
    await soon(async () => expect(await buttons("Request return")).toHaveLength(2));
    const { approve } = await confirm();
    await user.click((await buttons("Return in progress"))[1]);
    expect(part("modal")).toBeNull();
    await approve();
    await shows("strip", REFUNDED);
    expect(wallet.prompts).toHaveLength(1);
  });

  it("after a reload, unless the buyer starts again", async () => {
    const { confirm, reload, onReturned } = await openPage();
    await confirm();
    reload();
    await shows("strip", "may still go through");
    expect(screen.queryByRole("button", { name: "Request return" })).toBeNull();
    await press("Start again");
    await (await confirm(1)).approve();
    await shows("strip", REFUNDED);
    await soon(() => expect(onReturned).toHaveBeenCalledOnce());
  });
});

describe("on a sub-second chain", () => {
  it("success shows inline, with no dialog and no second block, and links to the chain's own explorer", async () => {
    const chain = { blockExplorers: { default: { name: "Scan", url: "https://scan.test/" } } };
    const hash = await (await (await openPage({ chain })).confirm()).approve();
    const { blockNumber: head } = await evm.mined(hash);
    await shows("strip", REFUNDED);
    expect([part("modal"), await evm.client.getBlockNumber()]).toEqual([null, head]);
    expect(screen.getByRole("link", { name: "View in explorer" })).toHaveAttribute(
      "href",
      `https://scan.test/tx/${hash}`,
    );
  });

  it.for([
    ["a cancellation", "was cancelled"],
    ["a lack of gas money", "enough to pay the network fee"],
  ])("retry after %s is one click", async ([fault, words]) => {
    const page = await openPage();
    await holdBlocks(evm);
    const first = await page.confirm();
    if (fault === "a cancellation") {
      await first.approve();
      await shows("strip", "waiting for the network");
      await first.cancel();
      await evm.mine();
    } else first.fail(walletError(-32000, "insufficient funds"));
    await shows("strip", words);

    await user.dblClick(await ready("Try again"));
    await (await page.prompt(1)).approve();
    expect(part("modal")).toBeNull();
    await evm.mine();
    await shows("strip", REFUNDED);
    expect(page.wallet.prompts).toHaveLength(2);
  });
});

describe("useReturns", () => {
  function MyReturns() {
    return useReturns().map(({ id, lines, paid, explorerUrl }) => (
      <a key={id} href={explorerUrl} data-refund="mine">
        {lines[0].item.name} {paid && formatAmount(paid)}
      </a>
    ));
  }

  it("outlasts the burned token and the page, and is the account's own", async () => {
    const { wallet, confirm, reload } = await openPage({ beside: () => <MyReturns /> });
    const hash = await (await confirm()).approve();
    await shows("strip", REFUNDED);
    await press("Dismiss");
    reload();
    await shows("mine", "Dune #1 0.5 ETH");
    expect(part("mine")).toHaveAttribute("href", linkTo(hash));
    act(() => wallet.switchAccount(evm.other));
    await soon(() => expect(part("mine")).toBeNull());
  });
});
