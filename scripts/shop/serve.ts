import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { build, type Connect, createServer, type InlineConfig, type Plugin, preview } from "vite";
import type { Catalog } from "../../examples/marketplace/src/catalog";
import { aliases } from "../aliases.mjs";
import { root } from "../commands.mjs";

const host = "127.0.0.1";

function configWith(...plugins: Plugin[]): InlineConfig {
  return {
    root: join(root, "examples/marketplace"),
    configFile: false,
    logLevel: "error",
    cacheDir: join(root, ".cache/shop"),
    resolve: { alias: aliases },
    plugins: [react(), ...plugins],
  };
}

/** Stands in for a marketplace's own back end. */
function catalogRoute(catalog: Catalog): Plugin {
  const addRoute = ({ middlewares }: { middlewares: Connect.Server }) => {
    middlewares.use("/catalog.json", (_request, response) => {
      response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
      response.end(JSON.stringify(catalog));
    });
  };
  return { name: "catalog", configureServer: addRoute, configurePreviewServer: addRoute };
}

/** Serves the shop with hot reloading, until this process ends. */
export async function serveSource(catalog: Catalog, port: number): Promise<string> {
  const server = await createServer({ ...configWith(catalogRoute(catalog)), server: { host, port } });
  return (await server.listen()).resolvedUrls!.local[0]!;
}

export async function buildShop(outDir: string): Promise<void> {
  await build({ ...configWith(), build: { outDir } });
}

export async function serveBuild(catalog: Catalog, outDir: string) {
  const server = await preview({ ...configWith(catalogRoute(catalog)), build: { outDir }, preview: { host, port: 0 } });
  return { url: server.resolvedUrls!.local[0]!, stop: () => server.close() };
}
