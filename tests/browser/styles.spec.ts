import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import postcss from "postcss";
import { compile } from "tailwindcss";
import tailwind3 from "tailwindcss3";
import { build } from "vite";
import { root } from "../../scripts/commands.mjs";
import { TOKENS } from "../../src/components/popup/portal.js";
import { button, part, stylesheet, test } from "./host-fixture.js";

/** The computed style of every match and of its ::before: all properties, or those whose names fit a pattern. */
function computedStyles(page, selector, pattern = ".") {
  return page.locator(selector).evaluateAll(
    (elements, pattern) =>
      elements.flatMap((element) =>
        ["", "::before"].map((pseudo) => {
          const style = getComputedStyle(element, pseudo);
          const isDrawn = !pseudo || style.content !== "none";
          const names = isDrawn ? [...style].filter((name) => name.match(pattern)) : [];
          return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
        }),
      ),
    pattern,
  );
}

test("the stylesheet leaves the host's own elements, and unstyled parts, as they were", async ({ page, show }) => {
  const looks = [];
  for (const styles of [[], [stylesheet]]) {
    await show("HostContent", { styles });
    await expect(button(page, "Request return")).toBeVisible();
    looks.push([
      await computedStyles(page, "#outside *, [data-refund=strip], [data-refund=strip] *"),
      await computedStyles(page, "html, body", "^(--|color|font|margin|padding|background|box|line)"),
      await computedStyles(page, "[data-refund=panel] button.host", "^(font|padding|border-.*-(width|radius)|cursor)"),
    ]);
  }
  expect(looks[1]).toEqual(looks[0]);
});

test("every rule is tied to one of our classes, and none is important", () => {
  const sheet = postcss.parse(stylesheet);
  const strays = [];
  sheet.walkRules(({ selectors, parent }) => {
    if (parent.name !== "keyframes") strays.push(...selectors.filter((selector) => !selector.includes(".refund-")));
  });
  sheet.walkDecls((declaration) => void (declaration.important && strays.push(`${declaration}`)));
  expect(strays).toEqual([]);
});

test("the tokens that the stylesheet reads are those that portals carry and the manual lists", () => {
  const namesIn = (text) => [...new Set(text.match(/(?<=--refund-)[a-z][a-z-]*/g))].sort();
  expect(namesIn(stylesheet)).toEqual([...TOKENS].sort());
  expect(namesIn(readFileSync(join(root, "docs/theming.md"), "utf8"))).toEqual([...TOKENS].sort());
});

test("a host's class wins, even when it comes first", async ({ page, show }) => {
  const own = ".mine { background-color: rgb(1, 2, 3); padding: 1px; font-weight: 300; display: block }";
  await show("Parts", { styles: [own, stylesheet], className: "mine" });
  for (const styled of [part(page, "badge"), button(page, "Request return")]) {
    await expect(styled).toHaveCSS("background-color", "rgb(1, 2, 3)");
    await expect(styled).toHaveCSS("padding", "1px");
    await expect(styled).toHaveCSS("font-weight", "300");
    await expect(styled).toHaveCSS("display", "block");
  }
});

/** The stylesheet after a host's `vite build`, which minifies it and rewrites it for older browsers. */
async function bundled() {
  const input = join(root, "src/components/styles/index.css");
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    build: { write: false, rollupOptions: { input } },
  });
  return output.find(({ fileName }) => fileName.endsWith(".css")).source;
}

const [LIGHT, DARK] = ["rgb(255, 255, 255)", "rgb(26, 28, 33)"];
const THEMES = [
  { system: "dark", surface: DARK },
  { system: "light", surface: LIGHT },
  { system: "dark", theme: "light", surface: LIGHT },
  { system: "light", theme: "dark", surface: DARK },
];

for (const { surface, ...given } of THEMES) {
  test(`the panel and its dialog follow ${JSON.stringify(given)}, as shipped and as bundled`, async ({
    page,
    show,
  }) => {
    await page.emulateMedia({ colorScheme: given.system });
    for (const sheet of [stylesheet, await bundled()]) {
      await show("Owned", { theme: given.theme, styles: [sheet] });
      await button(page, "Request return").click();
      await expect(part(page, "panel")).toHaveCSS("background-color", surface);
      await expect(part(page, "modal")).toHaveCSS("background-color", surface);
    }
  });
}

const UTILITIES = ["bg-[#010203]", "px-10", "rounded-none", "font-light"];

// Each gives Tailwind's sheet, and ours as the host's build would pass it on.
const TAILWINDS = {
  async 3() {
    const run = (css) =>
      postcss(tailwind3({ content: [{ raw: UTILITIES.join(" ") }] })).process(css, { from: undefined });
    return [(await run("@tailwind base; @tailwind components; @tailwind utilities;")).css, (await run(stylesheet)).css];
  },
  async 4() {
    const compiler = await compile(readFileSync(join(root, "node_modules/tailwindcss/index.css"), "utf8"));
    return [compiler.build(UTILITIES), stylesheet];
  },
};

for (const [version, compileBoth] of Object.entries(TAILWINDS)) {
  for (const order of ["before", "after"]) {
    test(`with Tailwind ${version} ${order} ours, a utility wins and preflight wipes nothing`, async ({
      page,
      show,
    }) => {
      const styles = order === "before" ? await compileBoth() : (await compileBoth()).reverse();
      await page.emulateMedia({ reducedMotion: "reduce" });
      await show("Parts", { styles, className: UTILITIES.join(" ") });
      for (const styled of [part(page, "badge"), button(page, "Request return")]) {
        await expect(styled).toHaveCSS("background-color", "rgb(1, 2, 3)");
        await expect(styled).toHaveCSS("padding-left", "40px");
        await expect(styled).toHaveCSS("border-radius", "0px");
        await expect(styled).toHaveCSS("font-weight", "300");
      }

      const looks = [];
      for (const sheets of [[stylesheet], styles]) {
        await show("Owned", { styles: sheets, item: { paysPercent: 50 } });
        await button(page, "Request return").click();
        await expect(page.getByRole("checkbox")).toBeVisible();
        const properties = "^(color|background-color|padding|font-(size|weight)|border-.*-(width|radius)|cursor)(-|$)";
        looks.push(await computedStyles(page, ".refund-part, .refund-part [data-refund-part]", properties));
      }
      expect(looks[1]).toEqual(looks[0]);
    });
  }
}
