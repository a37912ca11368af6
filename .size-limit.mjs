import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { upFrontChunks } from "./bench/size/up-front.mjs";

const limits = [
  ["badge", "RefundBadge alone", "7 kB"],
  ["listing", "A listing page", "42 kB"],
  ["six", "All six components", "56 kB"],
];

export default await Promise.all(
  limits.map(async ([entry, name, limit]) => {
    const folder = `.cache/size/${entry}`;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    (await upFrontChunks(entry)).forEach(({ code }, index) => writeFileSync(`${folder}/${index}.js`, code));
    return { name, limit, path: `${folder}/*.js`, gzip: true };
  }),
);
