import { execFile, execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { root } from "../../scripts/commands.mjs";
import { STORYBOOK_INPUTS } from "../../scripts/visual/storybook.mjs";

// The command runs in a copy with a history of its own, so the checkout is never edited.
let copy;
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], { cwd: copy });
const commit = () => (git("add", "."), git("commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Test"));

beforeAll(() => {
  copy = mkdtempSync(join(tmpdir(), "refundkit-visual-"));
  for (const path of [...STORYBOOK_INPUTS, "scripts", "package-lock.json"]) {
    cpSync(join(root, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  writeFileSync(join(copy, ".gitignore"), "node_modules\n.cache\nvisual-report\n");
  git("init", "--quiet", "--initial-branch", "main");
  commit();
});
afterEach(() => void git("checkout", "--quiet", "--force", "main"));
afterAll(() => rmSync(copy, { recursive: true, force: true }));

function visual(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, ["scripts/visual.mjs", ...args], { cwd: copy }, (error, stdout, stderr) => {
      const failures = [...stdout.matchAll(/✗ (\S+ \(\w+\): \w+)/g)].map(([, failure]) => failure);
      resolve({ status: error?.code ?? 0, failures, output: stdout + stderr });
    });
  });
}

/** Edits the one file in a folder that the pattern matches. */
function edit(folder, pattern, replacement) {
  const files = readdirSync(join(copy, folder), { withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ name }) => join(copy, folder, name));
  const matches = paths.filter((path) => pattern.test(readFileSync(path, "utf8")));
  expect(matches).toHaveLength(1);
  writeFileSync(matches[0], readFileSync(matches[0], "utf8").replace(pattern, replacement));
}

const only = (...ids) => ids.flatMap((id) => ["--filter", id]);
const BADGES = only("refundbadge--open", "refundbadge--expired");
const changed = (id, ...variants) => variants.map((variant) => `components-refundbadge--${id} (${variant}): changed`);

it("passes three times running on an unchanged tree", async () => {
  // Those most likely to waver: live stories, dialogs that change size, images and a spinner.
  const lively = only(
    "confirmation--partial",
    "confirmation--success",
    "seller-would-not-pay",
    "warned-that",
    "listings--reading",
    "owned-item--pending",
    "deadlinetooltip--open",
    "playground",
  );
  for (let run = 0; run < 3; run++) {
    const { status, output } = await visual(...lively);
    expect(output).toMatch(/\n40 passed, 0 failed\n$/);
    expect(status).toBe(0);
  }
});

it("fails on one step of one channel of one colour, and reports before, after and diff", async () => {
  const oneStep = (hex) => (parseInt(hex, 16) ^ 1).toString(16).padStart(6, "0");
  edit("src/components/styles", /(?<=--refund-positive-surface,\s*var\(--_light, #)\w{6}/, oneStep);
  const { status, failures } = await visual(...BADGES);
  expect(failures).toEqual(changed("open", "light", "phone", "arabic", "pseudo"));
  expect(status).toBe(1);

  const report = readFileSync(join(copy, "visual-report/index.html"), "utf8");
  expect(report).toContain("Stories: 1 changed.");
  expect(report.match(/<section/g)).toHaveLength(1);
  const crop = PNG.sync.read(readFileSync(join(copy, "visual-report/components-refundbadge--open.light.after.png")));
  expect([crop.width < 400, crop.height < 120]).toEqual([true, true]);
  for (const side of ["before", "after", "diff"]) {
    const picture = `components-refundbadge--open.light.${side}.png`;
    expect(report).toContain(`<img src="${picture}"`);
    expect(existsSync(join(copy, "visual-report", picture))).toBe(true);
  }
});

it("fails on one changed word, and passes against a ref that has the change", async () => {
  git("checkout", "--quiet", "-b", "reworded");
  edit("src/copy/english", /(?<=finalSale: ")Final(?= sale")/, "Last");
  commit();
  const { status, failures } = await visual(...BADGES);
  expect(failures).toEqual(changed("expired", "light", "dark", "phone", "pseudo"));
  expect(status).toBe(1);
  expect(await visual(...BADGES, "--against", "reworded")).toMatchObject({ status: 0, failures: [] });
});

it("fails on a story that is new, gone, or whose play function throws", async () => {
  edit("stories/designers", /export const LongNameInTheDialog/, "export const LongNameRenamed");
  edit("stories/designers", /"9007199254740993"/, '"9007199254740992"');
  const { status, failures } = await visual(...only("long-name-", "big-numbers"));
  expect(failures.filter((failure) => failure.includes("(light)")).sort()).toEqual([
    "designers-edge-cases--big-numbers (light): broken",
    "designers-edge-cases--long-name-in-the-dialog (light): removed",
    "designers-edge-cases--long-name-renamed (light): added",
  ]);
  expect(status).toBe(1);
});

it.each([
  [["--against", "nowhere"], 'git knows no "nowhere"'],
  [["--filter", "nothing"], 'No story\'s id holds "nothing"'],
  [["--update"], "Usage:"],
])("refuses %j, and says why", async (args, message) => {
  expect(await visual(...args)).toMatchObject({ status: 2, output: expect.stringContaining(message) });
});
