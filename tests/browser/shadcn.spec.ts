import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "@playwright/test";
import { compile } from "tailwindcss";
import { build } from "vite";
import { aliases } from "../../scripts/aliases.mjs";
import { root } from "../../scripts/commands.mjs";
import { writeRegistryItem } from "../../scripts/registry.mjs";
import { serve } from "../../scripts/visual/storybook.mjs";
import { button, part } from "./host-fixture";

/** Adds the registry item to a copy of the app, as `shadcn add` would, and builds it with Tailwind. */
async function buildApp(app) {
  cpSync(join(root, "tests/browser/shadcn"), app, { recursive: true });
  const { files } = JSON.parse(readFileSync(writeRegistryItem(app), "utf8"));
  for (const { path, content } of files) writeFileSync(join(app, "components", basename(path)), content);

  const tailwind = join(root, "node_modules/tailwindcss/index.css");
  const loadStylesheet = async () => ({ path: tailwind, base: root, content: readFileSync(tailwind, "utf8") });
  const theme = await compile(readFileSync(join(app, "theme.css"), "utf8"), { loadStylesheet });
  const sources = ["main.tsx", "components/ui/button.tsx", "components/refund-panel.tsx"];
  const classes = sources.flatMap((name) => readFileSync(join(app, name), "utf8").split(/[\s"]+/));
  writeFileSync(join(app, "app.css"), theme.build(classes));

  const alias = [{ find: /^@\//, replacement: `${app}/` }, ...aliases];
  await build({ configFile: false, logLevel: "error", root: app, resolve: { alias } });
  return serve(join(app, "dist"));
}

test("the shadcn registry item takes a buyer through a return, with no stylesheet of ours", async ({ page }) => {
  // Inside the checkout, so that the app's imports resolve.
  mkdirSync(join(root, ".cache"), { recursive: true });
  const app = mkdtempSync(join(root, ".cache", "shadcn-"));
  const server = await buildApp(app);
  try {
    await page.goto(server.url);
    await part(page, "badge").hover();
    await expect(part(page, "tooltip")).toContainText("You can return this item until");
    await page.keyboard.press("Escape");
    await expect(button(page, "Request return")).toHaveCSS("background-color", "rgb(30, 58, 138)");
    await button(page, "Request return").click();

    await page.getByLabel("Quantity").fill("40");
    await expect(part(page, "modal")).toContainText("You receive0.1 ETH");
    await expect(part(page, "modal")).toHaveCSS("position", "fixed");
    await expect(button(page, "Confirm return")).toBeDisabled();
    await page.getByLabel("I understand").check();
    await button(page, "Confirm return").click();

    await expect(part(page, "strip")).toContainText("You were refunded 0.1 ETH");
    expect(await page.evaluate(() => window.refunded())).toBe(`${10n ** 17n}`);
  } finally {
    await server.close();
    rmSync(app, { recursive: true });
  }
});
