// @vitest-environment jsdom
import "../support/dom";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { act, render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { StrictMode } from "react";
import { RefundBadge, useRefundStore } from "refundkit";
import { defineDialect } from "refundkit/evm";
import { WagmiRefundProvider } from "refundkit/wagmi";
import { createClient, http } from "viem";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { expect, test, vi } from "vitest";
import { createConfig, injected, WagmiProvider } from "wagmi";
import { connect, disconnect } from "wagmi/actions";
import { chainForFile, PRICE, sellNft, watchIncome } from "../support/evm-shop";
import { injectWallet } from "../support/injected-wallet";
import { Owned, part } from "../support/page";

const evm = chainForFile();
const second = chainForFile({ chainId: 31338 });
const PATIENT = { timeout: 20_000 };

function open(ui, { wallet: walletOptions = {}, connector = injected(), props = () => ({}) } = {}) {
  const wallet = injectWallet({ url: evm.url, account: evm.buyer, ...walletOptions });
  const config = createConfig({
    chains: [evm.chain, second.chain],
    transports: { [evm.chain.id]: http(evm.url), [second.chain.id]: http(second.url) },
    connectors: [connector],
  });
  const queries = new QueryClient();
  const stores = new Set();
  const Spy = () => void stores.add(useRefundStore());
  const tree = () => (
    <StrictMode>
      <WagmiProvider config={config} reconnectOnMount={Boolean(walletOptions.isApproved)}>
        <QueryClientProvider client={queries}>
          <WagmiRefundProvider {...props()}>
            {ui}
            <Spy />
          </WagmiRefundProvider>
        </QueryClientProvider>
      </WagmiProvider>
    </StrictMode>
  );
  const { rerender, unmount } = render(tree());
  return {
    wallet,
    stores,
    unmount,
    rerender: () => rerender(tree()),
    connect: () => act(() => connect(config, { connector: config.connectors[0] })),
    disconnect: () => act(() => disconnect(config)),
    signatures: () => wallet.asked.filter((method) => method === "eth_sendTransaction").length,
  };
}

const shows = (name, text) => expect.poll(() => part(name)?.textContent).toMatch(text);

async function confirmReturn() {
  await userEvent.click(await screen.findByRole("button", { name: "Request return" }, PATIENT));
  const confirm = await screen.findByRole("button", { name: "Confirm return" }, PATIENT);
  await expect.poll(() => confirm.disabled).toBe(false);
  await userEvent.click(confirm);
}

async function expectPaidReturn(account = evm.buyer) {
  const received = await watchIncome(evm, account);
  await confirmReturn();
  await shows("strip", "You were refunded 0.5 ETH.");
  expect(await received()).toBe(PRICE);
}

test("with no props: a badge before any wallet, then a paid return", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const page = open(<Owned item={item} />);
  await shows("badge", "Refundable until");
  await page.connect();
  await expectPaidReturn();
  expect(page.signatures()).toBe(1);
  expect(page.stores.size).toBe(1);
});

test("reads every chain of the config, whichever the wallet is on", async () => {
  const { item } = await sellNft(second, "TimedNft");
  await open(<RefundBadge item={item} />).connect();
  await shows("badge", "Return by");
});

test("follows a change of account, and a disconnection", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const page = open(<Owned item={item} />, { wallet: { account: evm.other } });
  await page.connect();
  await shows("badge", "Refundable until");
  await act(async () => page.wallet.changeAccount(evm.buyer));
  await shows("button", "Request return");
  await page.disconnect();
  await shows("badge", "Refundable until");
  expect(part("button")).toBeNull();
});

test("a connection that wagmi restores after a reload can sign", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const before = open(<Owned item={item} />);
  await before.connect();
  before.unmount();
  open(<Owned item={item} />, { wallet: { isApproved: true } });
  await expectPaidReturn();
});

test.each([
  ["another chain of the config", { chainId: 31338 }],
  ["a chain that the config does not list", { chainId: 999 }],
  ["an unlisted chain, that has never heard of the item's", { chainId: 999, knownChains: [999] }],
])("a wallet on %s gives its account and is asked to switch", async (_, wallet) => {
  const { item } = await sellNft(evm, "TimedNft");
  const page = open(<Owned item={item} />, { wallet });
  await page.connect();
  await shows("badge", "Return by");
  expect(page.wallet.asked).not.toContain("wallet_switchEthereumChain");
  await expectPaidReturn();
  expect(page.wallet.asked).toContain("wallet_switchEthereumChain");
  expect(page.signatures()).toBe(1);
});

test("a declined switch sends nothing", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const page = open(<Owned item={item} />, { wallet: { chainId: 999 } });
  await page.connect();
  page.wallet.declines = true;
  await confirmReturn();
  await expect.poll(() => page.wallet.asked).toContain("wallet_switchEthereumChain");
  await shows("button", /Request return|Try again/);
  expect(page.signatures()).toBe(0);
});

test.each([
  ["the item's chain", 31337],
  ["another chain", 31338],
])("a connector with a client of its own, bound to %s, signs with that at the first attempt", async (_, chainId) => {
  const account = privateKeyToAccount(generatePrivateKey());
  const { sale, item } = await sellNft(evm, "TimedNft");
  await sale.write("transferFrom", [evm.buyer, account.address, 1n], { from: evm.buyer });
  await evm.test.setBalance({ address: account.address, value: PRICE });
  const getClient = async ({ chainId }) => (chainId === evm.chain.id ? evm : second).wallet(account);
  const connector = (config) => ({ ...injected()(config), getClient });
  const page = open(<Owned item={item} />, { connector, wallet: { account: account.address, chainId } });
  await page.connect();
  await expectPaidReturn(account.address);
  expect(page.signatures()).toBe(0);
});

test("a connector's smart-account client sends through its own action", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const sendTransaction = vi.fn(({ to, data }) => evm.wallet(evm.buyer).sendTransaction({ to, data }));
  const account = { type: "smart", address: evm.buyer };
  const client = createClient({ account, chain: evm.chain, transport: http(evm.url) }).extend(() => ({
    sendTransaction,
  }));
  const connector = (config) => ({ ...injected()(config), getClient: async () => client });
  const page = open(<Owned item={item} />, { connector });
  await page.connect();
  await expectPaidReturn();
  expect([sendTransaction.mock.calls.length, page.signatures()]).toEqual([1, 0]);
});

test("settings written inline keep their source until they change", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  let dialect = "own";
  const props = () => ({
    contracts: [{ contract: item.contract, dialect }],
    dialects: [
      defineDialect({ name: "own", token: "erc721", deadline: "refundDeadlineOf(uint256)", refund: "refund(uint256)" }),
    ],
  });
  const page = open(<RefundBadge item={item} />, { props });
  await shows("badge", "Refundable until");
  page.rerender();
  expect(page.stores.size).toBe(1);

  dialect = "none";
  page.rerender();
  await shows("badge", "Final sale");
});

test("a paymaster reaches a wallet that can be sponsored", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const paymaster = { url: `${evm.url}/paymaster` };
  const page = open(<Owned item={item} />, { props: () => ({ paymasters: { [evm.chain.id]: paymaster } }) });
  await page.connect();
  const bundles = [];
  const { request } = page.wallet;
  page.wallet.request = async (call) => {
    if (call.method === "wallet_getCapabilities") return { "0x7a69": { paymasterService: { supported: true } } };
    if (call.method === "wallet_sendCalls") bundles.push(call.params[0]);
    return request(call);
  };
  await confirmReturn();
  await expect.poll(() => bundles).toMatchObject([{ capabilities: { paymasterService: paymaster } }]);
});

test("passes the provider's own props on", async () => {
  const { item } = await sellNft(evm, "TimedNft");
  const onReturned = vi.fn();
  await open(<Owned item={item} />, { props: () => ({ theme: "dark", onReturned }) }).connect();
  await expectPaidReturn();
  expect(part("badge")).toHaveAttribute("data-refund-theme", "dark");
  await expect.poll(() => onReturned.mock.calls).toMatchObject([[{ paid: { value: PRICE } }]]);
});
