import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Stands before a real node to count requests. `intercept` may answer one itself, with `[status, body]`. */
export async function startProxy(target) {
  const proxy = { url: "", methods: [], mostAtOnce: 0, intercept: undefined };
  let underWay = 0;
  const server = createServer(async (request, response) => {
    proxy.mostAtOnce = Math.max(proxy.mostAtOnce, ++underWay);
    const body = await text(request);
    const { method } = JSON.parse(body);
    proxy.methods.push(method);
    const forward = async () => [200, await (await fetch(target, { method: "POST", body })).text()];
    const [status, answer] = proxy.intercept?.(method) ?? (await forward().catch(() => [502, ""]));
    underWay--;
    response.writeHead(status).end(answer);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  proxy.url = `http://127.0.0.1:${server.address().port}`;
  return proxy;
}

export const rpcError = (code, message) => [200, JSON.stringify({ jsonrpc: "2.0", id: 1, error: { code, message } })];
