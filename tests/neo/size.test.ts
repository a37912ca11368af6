import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, it } from "vitest";

it("is under 12 kB up front, minified and gzipped, and loads no package but the hashes", async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/sources/neo/index.ts"],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
    // Each of these is a chunk of its own, loaded on first use.
    external: ["./returns.js", "./history/methods.js"],
  });
  expect(Object.keys(metafile.inputs).filter((path) => !/^src\/|\/@noble\/hashes\//.test(path))).toEqual([]);
  expect(gzipSync(outputFiles[0].contents, { level: 9 }).length).toBeLessThan(12_000);
});
