import { rmSync } from "node:fs";
import { join } from "node:path";
import { root, runOrExit, tool } from "./commands.mjs";
import { writeRegistryItem } from "./registry.mjs";

rmSync(join(root, "dist"), { recursive: true, force: true });
// Silent, because `npm pack --json` prints to the same stream.
runOrExit(tool("tsup", "tsup", "--silent"), "The build failed. Run `npx tsup` to see why.");
runOrExit(tool("typescript", "tsc", "-p", "tsconfig.build.json"), "The type declarations could not be written.");
writeRegistryItem(join(root, "dist/registry"));
