import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { EvmClient } from "refundkit/evm";
import { type Chain, createClient, http } from "viem";
import { onTestFinished } from "vitest";
import type { TestChain } from "./evm";

export interface RpcCall {
  method: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  params: any[];
}

export type RpcAnswer = { result?: unknown; error?: { code: number; message: string; data?: string }; status?: number };

/** Answers a call in anvil's place, or returns nothing to let it through. */
export type Quirk = (
  call: RpcCall,
  forward: (call: RpcCall) => Promise<RpcAnswer>,
) => RpcAnswer | undefined | Promise<RpcAnswer | undefined>;

export function without(...methods: string[]): Quirk {
  return ({ method }) =>
    methods.includes(method) ? { error: { code: -32601, message: `the method ${method} does not exist` } } : undefined;
}

/** Answers nothing until this many requests are in, so none of them can have waited for another. */
export function holdUntil(requests: number): Quirk {
  let release: () => void;
  const allIn = new Promise<void>((resolve) => (release = resolve));
  return async () => void (--requests === 0 ? release() : await allIn);
}

/** A loopback node in front of anvil that counts what passes, and can behave as other nodes do. It ends with the test. */
export async function startNode(evm: TestChain, quirk?: Quirk, chainChanges?: Partial<Chain>) {
  const traffic = { calls: [] as RpcCall[], bytes: 0, mostAtOnce: 0 };
  let open = 0;

  const forward = async (call: RpcCall): Promise<RpcAnswer> => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...call });
    return (await fetch(evm.url, { method: "POST", headers: { "content-type": "application/json" }, body })).json();
  };

  async function answer({ id, method, params = [] }) {
    const call = { method, params };
    traffic.calls.push(call);
    const answered = await Promise.resolve(quirk?.(call, forward))
      .then((own) => own ?? forward(call))
      .catch(() => ({ status: 502 }));
    return { ...answered, jsonrpc: "2.0", id };
  }

  const server = createServer(async (request, response) => {
    traffic.mostAtOnce = Math.max(traffic.mostAtOnce, ++open);
    const question = await text(request);
    const asked = JSON.parse(question);
    const reply = Array.isArray(asked)
      ? (node.refuseBatch?.(asked) ?? (await Promise.all(asked.map(answer))))
      : await answer(asked);
    const { status = 200 } = reply;
    const body = status === 200 ? JSON.stringify(reply) : "<html>No</html>";
    traffic.bytes += question.length + body.length;
    open--;
    response.writeHead(status, { "content-type": status === 200 ? "application/json" : "text/html" }).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const chain = { ...evm.chain, ...chainChanges } as Chain;
  // With no actions, as in the smallest bundle.
  const client = createClient({ chain, transport: http(url, { retryCount: 0, timeout: 60_000 }) });
  /** `refuseBatch` may be set to answer a whole JSON-RPC batch in anvil's place. */
  const node = { url, traffic, client, refuseBatch: undefined };
  return node;
}

/**
 * Counts the longest run of requests each of which waited for an answer. A request is held until the page has sent all
 * that it can, so the count does not depend on how fast the node is.
 */
export function countRoundTrips(client: EvmClient) {
  let depth = 0;
  let wave: Promise<unknown>[] | undefined;
  let answered: Promise<unknown>;
  function request(args: never, options: never) {
    if (!wave) {
      depth++;
      const requests = (wave = []);
      answered = (async () => {
        await Promise.resolve();
        // Code that loads on demand may add to the wave while the first answers are on their way.
        for (let seen = 0; seen < requests.length;)
          await Promise.allSettled(requests.slice(0, (seen = requests.length)));
        wave = undefined;
      })();
    }
    const answer = client.request(args, options);
    wave.push(answer);
    return answered.then(() => answer);
  }
  return { client: { chain: client.chain, request }, depth: () => depth };
}
