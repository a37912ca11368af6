import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readJson, root } from "../../scripts/commands.mjs";
import { codeBlocks } from "../support/code-blocks";
import { chainForFile, sellNft } from "../support/evm-shop";
import { injectWallet } from "../support/injected-wallet";
import { emptyFolder, install, makeGitUrl, openPage, packTarball, pinned, run, serve } from "./consumer";
import { eventually, returnAndGetPaid } from "./returning";

const VITE = "node_modules/vite/bin/vite.js";
const VIEM_RECIPE = "docs/recipes/viem.md";
const { peerDependencies } = readJson(root, "package.json");
const oldest = (name) => `${name}@${/[\d.]+/.exec(peerDependencies[name])[0]}`;
const newest = pinned("react", "react-dom", "viem", "@types/react");

const evm = chainForFile();

async function createApp(packages: string[]): Promise<string> {
  const app = emptyFolder();
  cpSync(join(import.meta.dirname, "app"), app, { recursive: true });
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await install(app, [...packages, ...pinned("vite", "typescript")]);
  return app;
}

/** Points a document's first example with a node at a newly sold token, then checks its types, builds it and serves it. */
async function serveExample(app: string, document: string, mode: "production" | "development"): Promise<string> {
  const { sale } = await sellNft(evm, "TimedNft");
  const { code } = codeBlocks(document).find(({ code }) => code.includes("8545"));
  expect(code.match(/\w+:\/\/[^"]+/g)).toEqual(["http://127.0.0.1:8545"]);
  const example = code.replace("http://127.0.0.1:8545", evm.url).replace(/0x[\da-f]{40}/i, sale.address);
  return serveApp(app, example, mode);
}

async function serveApp(app: string, code: string, mode = "production"): Promise<string> {
  writeFileSync(join(app, "App.tsx"), code);
  await run(app, [process.execPath, "node_modules/typescript/bin/tsc"]);
  await run(app, [process.execPath, VITE, "build"], { NODE_ENV: mode });
  const { url, stop } = await serve(app, [VITE, "preview", "--host", "127.0.0.1", "--port", "0"]);
  onTestFinished(stop);
  return url;
}

async function expectViemRecipeToRender(app: string): Promise<void> {
  const { page, faults } = await openPage();
  await page.goto(await serveExample(app, VIEM_RECIPE, "production"));
  const badge = page.locator("[data-refund=badge]");
  await eventually(badge).toContainText("Refundable until");
  await eventually(badge).not.toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  await eventually(page.locator("[data-refund=countdown]")).toContainText("left");
  await badge.hover();
  await eventually(page.getByRole("tooltip")).toContainText("can return this item until");
  expect(faults).toEqual([]);
}

// The newest peers that are pinned, and the oldest that are promised.
describe.each([
  { react: 19, peers: newest, wagmi: pinned("wagmi") },
  { react: 18, peers: [...["react", "react-dom", "viem"].map(oldest), "@types/react@18"], wagmi: [oldest("wagmi")] },
])("the tarball on React $react", ({ react, peers, wagmi }) => {
  let app: string;
  beforeAll(async () => void (app = await createApp([await packTarball(), ...peers])));

  /** StrictMode does its double work only in a development build. */
  async function expectReturnInStrictMode(document: string, prepare = async (page) => page): Promise<void> {
    const { page, faults } = await openPage();
    await page.addInitScript(injectWallet, { url: evm.url, account: evm.buyer, isApproved: true });
    await prepare(page);
    await page.goto(await serveExample(app, document, "development"));
    await eventually(page.locator("html")).toHaveAttribute("data-react", new RegExp(`^${react}\\.`));
    await returnAndGetPaid(page, evm);
    expect(faults).toEqual([]);
  }

  test("the README's first example makes a return with no chain", async () => {
    const { page, faults } = await openPage();
    await page.goto(await serveApp(app, codeBlocks("README.md")[0].code));
    await page.getByRole("button", { name: "Request return" }).click();
    await page.getByRole("button", { name: "Confirm return" }).click();
    await eventually(page.locator("[data-refund=strip]")).toContainText("You were refunded");
    expect(faults).toEqual([]);
  });

  test("the recipe for viem compiles and renders, with no wagmi installed", async () => {
    expect(existsSync(join(app, "node_modules/wagmi"))).toBe(false);
    await expectViemRecipeToRender(app);
  });

  test("it sees a return through in StrictMode", () => expectReturnInStrictMode(VIEM_RECIPE));

  test(`so does the README's wagmi example, on ${wagmi}`, async () => {
    await install(app, [...wagmi, ...pinned("@tanstack/react-query")]);
    // How wagmi remembers that the visitor connected this wallet before.
    const remember = (page) => page.addInitScript(() => localStorage.setItem("wagmi.injected.connected", "true"));
    await expectReturnInStrictMode("README.md", remember);
  });
});

test("installed from a git URL, the recipe for viem compiles and renders", { timeout: 600_000 }, async () => {
  await expectViemRecipeToRender(await createApp([await makeGitUrl(), ...newest]));
});
