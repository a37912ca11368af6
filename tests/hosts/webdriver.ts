import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";

// Playwright drives only its own builds of Firefox and WebKit, so the system's are driven by WebDriver commands.

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function freePort() {
  const server = createServer();
  const port = await listening(server);
  await once(server.close(), "close");
  return port;
}

/** Runs a program with a home of its own, and ends it with all that it started. */
async function run(command, args, home, needs) {
  const child = spawn(command, args, { detached: true, stdio: "ignore", env: { ...process.env, HOME: home } });
  await once(child, "spawn").catch(() => Promise.reject(new Error(`${command} is missing. Install ${needs}.`)));
  const exited = once(child, "exit");
  return async () => {
    if (child.exitCode === null) process.kill(-child.pid);
    await exited;
  };
}

async function retried(attempt) {
  let result;
  await expect(async () => (result = await attempt())).toPass({ timeout: 60_000 });
  return result;
}

/** Firefox speaks WebDriver's commands itself, as lines of JSON with their length in front. */
async function firefox(home, proxyPort, stops) {
  const port = await freePort();
  const preferences = {
    "marionette.port": port,
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": proxyPort,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": proxyPort,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
  };
  const lines = Object.entries(preferences).map((entry) => `user_pref(${JSON.stringify(entry).slice(1, -1)});`);
  writeFileSync(join(home, "user.js"), lines.join("\n"));
  stops.push(await run("firefox-esr", ["--headless", "--marionette", "--profile", home], home, "firefox-esr"));

  const socket = await retried(async () => {
    const attempt = connect(port, "127.0.0.1");
    await once(attempt, "connect");
    return attempt;
  });
  stops.push(() => socket.destroy());
  const chunks = socket[Symbol.asyncIterator]();
  async function receive() {
    for (let bytes = Buffer.alloc(0); ;) {
      bytes = Buffer.concat([bytes, (await chunks.next()).value]);
      const body = bytes.subarray(bytes.indexOf(":") + 1);
      if (bytes.includes(":") && body.length === parseInt(`${bytes}`)) return JSON.parse(`${body}`);
    }
  }
  async function send(name, parameters) {
    const message = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    if (error) throw new Error(error.message);
    return result?.value;
  }
  await receive();
  await send("NewSession", {});
  return send;
}

const PATHS = {
  Navigate: "url",
  ExecuteScript: "execute/sync",
  PerformActions: "actions",
};

async function webkit(home, proxyPort, stops) {
  const port = await freePort();
  const driver = ["-a", "-s", "-screen 0 1280x1000x24", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`];
  stops.push(await run("xvfb-run", driver, home, "xvfb, xauth and webkit2gtk-driver"));
  async function request(path, body, method = "POST") {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  }
  await retried(() => request("status", undefined, "GET"));
  const address = `127.0.0.1:${proxyPort}`;
  const proxy = { proxyType: "manual", httpProxy: address, sslProxy: address, noProxy: ["127.0.0.1"] };
  const { sessionId } = await request("session", { capabilities: { alwaysMatch: { proxy } } });
  return (name, parameters) => request(`session/${sessionId}/${PATHS[name]}`, parameters);
}

/** Starts a browser that can reach nothing but this machine: its proxy hangs up on every request. */
export async function withBrowser(name, use) {
  const home = mkdtempSync(join(tmpdir(), "refundkit-browser-"));
  const proxy = createServer((socket) => socket.destroy());
  const stops = [() => rmSync(home, { recursive: true, maxRetries: 10 }), () => proxy.close()];
  try {
    await use(await { Firefox: firefox, WebKit: webkit }[name](home, await listening(proxy), stops));
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}
