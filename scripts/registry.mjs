import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./commands.mjs";

/** Writes the shadcn registry item, with its source inside, as `shadcn add` takes it. Returns the file's path. */
export function writeRegistryItem(folder) {
  const path = "registry/refund-panel.tsx";
  const item = {
    $schema: "https://ui.shadcn.com/schema/registry-item.json",
    name: "refund-panel",
    type: "registry:component",
    title: "Refund panel",
    description: "One owned item, from its refund terms to the money, built from refundkit's parts.",
    dependencies: ["refundkit"],
    registryDependencies: ["button"],
    files: [{ path, type: "registry:component", content: readFileSync(join(root, path), "utf8") }],
  };
  const file = join(folder, `${item.name}.json`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, `${JSON.stringify(item, null, 2)}\n`);
  return file;
}
