import { fileURLToPath } from "node:url";
import { build } from "vite";

/** Bundles one entry as a shop's production build would, and gives the chunks that load before any `import()`. */
export async function upFrontChunks(name, config = {}) {
  const input = fileURLToPath(new URL(`${name}.js`, import.meta.url));
  const rolldownOptions = { input, external: [/^react(-dom)?($|\/)/], preserveEntrySignatures: "allow-extension" };
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    build: { write: false, rolldownOptions },
    ...config,
  });
  const loaded = new Set([output.find((chunk) => chunk.isEntry)]);
  for (const { imports } of loaded) for (const chunk of output) if (imports.includes(chunk.fileName)) loaded.add(chunk);
  return [...loaded];
}
