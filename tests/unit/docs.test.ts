import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { RefundBadge, RefundProvider } from "refundkit";
import { createRefundStore } from "refundkit/core";
import ts from "typescript";
import { createPublicClient, http } from "viem";
import { foundry } from "viem/chains";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/commands.mjs";
import { codeBlocks, pagesIn } from "../support/code-blocks";

// Inside the checkout, so that an example's imports resolve.
mkdirSync(join(root, ".cache"), { recursive: true });
const folder = mkdtempSync(join(root, ".cache", "docs-"));
afterAll(() => rmSync(folder, { recursive: true }));

const files = [...pagesIn(root), "tests/unit/examples-0.1.1.md"];
const examples = files.flatMap(codeBlocks).map((block, index) => {
  const path = join(folder, `${index}.${block.language}`);
  writeFileSync(path, block.code);
  return { ...block, path };
});

test(
  "every example, and each of 0.1.1, compiles under strict TypeScript as a module of its own",
  { timeout: 180_000 },
  () => {
    const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
    const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root, {}, join(root, "tsconfig.json"));
    const program = ts.createProgram(
      examples.map(({ path }) => path),
      { ...options, moduleDetection: ts.ModuleDetectionKind.Force },
    );
    const problems = examples.flatMap(({ path, file, line }) => {
      const source = program.getSourceFile(path);
      return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map((problem) => {
        const at = line + 1 + source.getLineAndCharacterOfPosition(problem.start).line;
        return `${file}:${at}: ${ts.flattenDiagnosticMessageText(problem.messageText, " ")}`;
      });
    });
    expect(examples.length).toBeGreaterThan(0);
    expect(problems).toEqual([]);
  },
);

test("the indexer example serves badges without one request to the node", async () => {
  const now = Date.UTC(2030, 0, 10) / 1000;
  const holder = "0x70997970C51812dc3A010C7d01b50e0d17dc79C8";
  const rows = {
    1: { owner: holder, deadline: now + 10 * 86_400 },
    2: { owner: holder, deadline: now - 86_400 },
    3: { owner: holder, deadline: null },
  };
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    if (request.url !== "/indexer") return response.writeHead(500).end();
    const { tokens } = JSON.parse(await text(request));
    response.end(JSON.stringify({ block: 100, timestamp: now, rows: tokens.map(({ id }) => rows[id] ?? null) }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;

  const { indexedSource } = await import(examples.find(({ code }) => code.includes("function indexedSource")).path);
  const client = createPublicClient({ chain: foundry, transport: http(`${url}/node`) });
  const source = indexedSource({ clients: [client] }, `${url}/indexer`);
  const contract = "0x5FbDB2315678afecb367f032d93F642f64180aa3";
  const items = [1n, 2n, 3n, 4n].map((tokenId) => ({ chainId: foundry.id, contract, tokenId }));
  const store = createRefundStore({ source, account: holder, storage: null });
  onTestFinished(store.destroy);

  const results = await store.load(items);
  expect(results.map(({ status }) => status)).toEqual(["open", "expired", "non-refundable", "unavailable"]);
  const badge = createElement(RefundBadge, { item: items[0] });
  const html = renderToString(createElement(RefundProvider, { source, initialData: store.dehydrate() }, badge));
  expect(html).toContain("Return by Jan 20, 2030");
  expect(requests).toEqual(["/indexer"]);
});
