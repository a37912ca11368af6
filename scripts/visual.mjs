import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser.mjs";
import { root } from "./commands.mjs";
import { compareStories } from "./visual/compare.mjs";
import { resolveRef, withTreeOf } from "./visual/ref.mjs";
import { startReport } from "./visual/report.mjs";
import { STEADY_RENDERING, VARIANTS } from "./visual/stage.mjs";
import { serveStorybook } from "./visual/storybook.mjs";

const USAGE = "Usage: npm run test:visual -- [--against <git ref>] [--filter <part of a story's id>]...";
const OPTIONS = { against: { type: "string" }, filter: { type: "string", multiple: true }, help: { type: "boolean" } };

/** Resolves to the number of pictures that need a person's eye. */
async function compareWith(ref, filters = [""]) {
  console.log(`Comparing the working tree with ${ref.name} (${ref.commit.slice(0, 7)})`);
  // One after the other, so that an unchanged tree is built once.
  const storybooks = [await withTreeOf(ref, serveStorybook), await serveStorybook()];
  const stories = storybooks.flatMap(({ stories }) => stories);
  const everyId = new Set(stories.map(({ id }) => id));
  const ids = [...everyId].filter((id) => filters.some((filter) => id.includes(filter.toLowerCase())));
  if (!ids.length) throw new Error(`No story's id holds "${filters.join('" or "')}". An id is in the story's address.`);

  const report = startReport(join(root, "visual-report"), stories);
  const options = launchOptions();
  const browser = await chromium.launch({ ...options, args: [...options.args, ...STEADY_RENDERING] });
  let [passed, failed] = [0, 0];
  for (const variant of Object.keys(VARIANTS)) {
    console.log(`${variant}: ${ids.length} stories`);
    for await (const comparison of compareStories(browser, storybooks, ids, variant)) {
      const { id, verdict, failure, pixels } = comparison;
      report.add(comparison);
      if (verdict === "same") passed++;
      else {
        failed++;
        const detail = pixels ? `${pixels} pixels` : failure;
        console.log(`  ✗ ${id} (${variant}): ${verdict}${detail ? `, ${detail.split("\n")[0]}` : ""}`);
      }
    }
  }
  await Promise.all([browser, ...storybooks].map((opened) => opened.close()));
  console.log(`Report: ${report.finish(`The working tree against ${ref.name}`)}\n${passed} passed, ${failed} failed`);
  return failed;
}

try {
  const { against, filter, help } = parseArgs({ options: OPTIONS }).values;
  if (help) console.log(USAGE);
  else process.exitCode = (await compareWith(resolveRef(against), filter)) ? 1 : 0;
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  // Servers may still be listening. Playwright ends its browser as the process exits.
  process.exit(2);
}
