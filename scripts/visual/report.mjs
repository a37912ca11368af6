import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STYLE = `
  body { margin: 2rem; font: 15px/1.5 system-ui, sans-serif; color-scheme: light dark }
  section { padding-block: 0.5rem 1.5rem; border-top: 1px solid #8886 }
  h2 { font-size: 1rem }
  pre { white-space: pre-wrap }
  .pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem }
  figure { margin: 0 }
  img { max-width: 100%; border: 1px solid #8886 }`;

const escape = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Starts a report in an emptied folder. Pictures are written as they come, so that none is held in memory. */
export function startReport(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const sections = [];
  const unchanged = [];

  function figure(name, side, picture, caption = side) {
    if (!picture) return "<div></div>";
    const file = `${name}.${side}.png`;
    writeFileSync(join(folder, file), picture);
    const source = encodeURIComponent(file);
    return `<figure><figcaption>${escape(caption)}</figcaption><a href="${source}"><img src="${source}" alt="${side}" loading="lazy"></a></figure>`;
  }

  return {
    /** @param {import("./compare.mjs").Comparison} comparison */
    add({ id, variant, verdict, detail = "", pictures }) {
      const name = `${id}.${variant}`;
      if (verdict === "same") return void unchanged.push(figure(name, "after", pictures.after, name));
      const figures = Object.entries(pictures).map(([side, picture]) => figure(name, side, picture));
      sections.push(`<section data-verdict="${verdict}"><h2>${escape(id)} (${variant}): ${verdict}</h2>
        <pre>${escape(detail)}</pre><div class="pictures">${figures.join("")}</div></section>`);
    },
    /** Returns the page's path. */
    finish(title) {
      const page = join(folder, "index.html");
      writeFileSync(
        page,
        `<!doctype html><html lang="en"><meta charset="utf-8"><title>Visual report</title><style>${STYLE}</style>
        <h1>${escape(title)}</h1><p>${sections.length} to look at, ${unchanged.length} unchanged.</p>
        ${sections.sort().join("\n")}
        <details><summary>Unchanged</summary><div class="pictures">${unchanged.join("\n")}</div></details>`,
      );
      return page;
    },
  };
}
