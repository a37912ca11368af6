import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const WORST_FIRST = ["broken", "changed", "removed", "added"];

const escape = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const count = (number) => number.toLocaleString("en");

/** Starts a report in an emptied folder. Pictures are written as they come, so that none is held in memory. */
export function startReport(folder, stories) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const findings = [];
  let unchanged = 0;

  function save(prefix, pictures = {}) {
    const saved = Object.entries(pictures).filter(([, picture]) => picture);
    for (const [side, picture] of saved) writeFileSync(join(folder, `${prefix}.${side}.png`), picture);
    return Object.fromEntries(saved.map(([side]) => [side, encodeURIComponent(`${prefix}.${side}.png`)]));
  }

  return {
    /** @param {import("./compare.mjs").Comparison} comparison */
    add({ pages, crops, ...finding }) {
      if (finding.verdict === "same") return void unchanged++;
      const name = `${finding.id}.${finding.variant}`;
      findings.push({ pixels: 0, ...finding, pages: save(`${name}.page`, pages), crops: save(name, crops) });
    },
    /** Returns the page's path. */
    finish(title) {
      for (const file of ["report.css", "report.js"]) copyFileSync(join(import.meta.dirname, file), join(folder, file));
      const page = join(folder, "index.html");
      writeFileSync(page, pageOf(title, groupByStory(findings, stories), unchanged));
      return page;
    },
  };
}

/** Each story leads with its worst variant, and the worst story comes first. */
function groupByStory(findings, stories) {
  const rank = ({ verdict }) => WORST_FIRST.indexOf(verdict);
  const sorted = findings.toSorted((a, b) => rank(a) - rank(b) || b.pixels - a.pixels);
  return [...new Set(sorted.map(({ id }) => id))].map((id) => {
    const { title, name } = stories.find((story) => story.id === id);
    return { id, name: `${title} / ${name}`, variants: sorted.filter((finding) => finding.id === id) };
  });
}

function pageOf(title, groups, unchanged) {
  const tally = WORST_FIRST.flatMap((verdict) => {
    const { length } = groups.filter(({ variants }) => variants[0].verdict === verdict);
    return length ? `${length} ${verdict}` : [];
  });
  const summary = `<table><tr><th>Story<th>Verdict<th>Pixels<th>Variants</tr>${groups.map(rowOf).join("")}</table>`;
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
    <title>Visual report</title><link rel="stylesheet" href="report.css"><script src="report.js" defer></script>
    <h1>${escape(title)}</h1>
    <p>${groups.length ? `Stories: ${tally.join(", ")}.` : "Nothing changed."} Pictures unchanged: ${count(unchanged)}.</p>
    ${groups.length ? summary : ""}<main>${groups.map(sectionOf).join("\n")}</main>`;
}

function rowOf({ id, name, variants }) {
  const [{ verdict, pixels }] = variants;
  return `<tr><td><a href="#${escape(id)}">${escape(name)}</a><td data-verdict="${verdict}">${verdict}
    <td>${pixels ? count(pixels) : ""}<td>${variants.map(({ variant }) => variant).join(", ")}</tr>`;
}

function sectionOf({ id, name, variants }) {
  const tabs = variants.map(({ variant }, index) => `<button data-tab aria-pressed="${!index}">${variant}</button>`);
  return `<section id="${escape(id)}"><h2>${escape(name)}</h2><div class="row">${tabs.join("")}</div>
    ${variants.map(figureOf).join("")}</section>`;
}

function figureOf({ verdict, pixels, failure, pages, crops }, index) {
  const image = (source, alt) => `<img src="${source}" alt="${alt}" loading="lazy">`;
  const links = Object.entries(pages).map(([side, source]) => `<a href="${source}">whole page ${side}</a>`);
  const caption = `<figcaption class="row"><b data-verdict="${verdict}">${verdict}</b>
    ${pixels ? `<span>${count(pixels)} pixels</span>` : ""}${links.join("")}</figcaption>`;
  const body = pixels
    ? `<div class="row"><button data-flip>Flip</button><label>After <input type="range" aria-label="Slide"> Before</label>
        <label><input type="checkbox"> Mark changes</label></div>
      <div class="scroll"><div class="layers">${["after", "before", "diff"].map((side) => image(crops[side], side)).join("")}</div></div>`
    : `${failure ? `<pre>${escape(failure)}</pre>` : ""}<div class="scroll">${image(pages.after ?? pages.before, verdict)}</div>`;
  return `<figure${index ? " hidden" : ""}>${body}${caption}</figure>`;
}
