import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./commands.mjs";

const goModule = join(root, "tests/neo");
export const neoCache = join(root, ".cache/neo");
export const neoGo = join(neoCache, process.platform === "win32" ? "neo-go.exe" : "neo-go");

const NEO_GO = "github.com/nspcc-dev/neo-go";

/** Builds the pinned neo-go, and with it the test contracts. Go's own cache makes a second run quick. */
export function buildNeo() {
  const env = { ...process.env, CGO_ENABLED: "0" };
  const run = (program, ...args) => execFileSync(program, args, { cwd: goModule, env, stdio: "inherit" });
  const [, version] = /neo-go v(\S+)/.exec(readFileSync(join(goModule, "go.mod"), "utf8"));
  mkdirSync(neoCache, { recursive: true });
  run("go", "build", "-ldflags", `-X ${NEO_GO}/pkg/config.Version=${version}`, "-o", neoGo, `${NEO_GO}/cli`);

  for (const name of readdirSync(join(goModule, "contracts"))) {
    const folder = join(goModule, "contracts", name);
    const output = ["--out", join(neoCache, `${name}.nef`), "--manifest", join(neoCache, `${name}.json`)];
    run(neoGo, "contract", "compile", "--in", folder, "--config", join(folder, "contract.yml"), ...output);
  }
}
