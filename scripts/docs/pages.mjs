import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { root } from "../commands.mjs";

const NOTICE = "<!-- Written by `npm run docs` from the source's doc comments. -->";
const PROPS = /(<!-- props of (\w+) -->)[^]*?(<!-- end of props -->)/g;
const SECTIONS = { component: "Components", function: "Functions", value: "Values", type: "Types" };

const pageName = (entry) => entry.replace("refundkit/", "");
const code = (text, language) => `\`\`\`${language}\n${text}\n\`\`\``;

function tableOf(fields, title) {
  if (!fields?.length) return "";
  const hasDefaults = fields.some((field) => field.default);
  const rows = fields.map(({ name, isRequired, type, default: fallback = "", comment }) => [
    `\`${name}${isRequired || title === "prop" ? "" : "?"}\``,
    `\`${type.replaceAll("`", "'")}\``,
    ...(hasDefaults ? [isRequired && title === "prop" ? "required" : fallback] : []),
    comment,
  ]);
  const head = [title, "type", ...(hasDefaults ? ["default"] : []), "meaning"];
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  // Padded, one long type would make every row as wide.
  return ["<!-- prettier-ignore -->", ...[head, head.map(() => "-"), ...rows].map(line)].join("\n");
}

function sectionOf({ name, kind, comment, signature, fields, examples, members = [] }, level = "###") {
  const parts = [
    `${level} ${name}`,
    comment,
    signature && code(signature, "typescript"),
    tableOf(fields, kind === "component" ? "prop" : "field"),
    ...examples.map((example) => code(example, "jsx")),
    ...members.map((member) => sectionOf(member, "####")),
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** A name that several entries export is described in the first of them, and a component on its own page. */
function referenceOf({ entry, exports }, placeOf) {
  const isHere = (each) => placeOf(each) === `${pageName(entry)}.md`;
  const isProps = ({ name }) => exports.some((each) => `${each.name}Props` === name);
  const sections = Object.entries(SECTIONS).flatMap(([kind, title]) => {
    const own = exports.filter((each) => each.kind === kind && isHere(each) && !isProps(each));
    return own.length ? [`## ${title}`, ...own.map((each) => sectionOf(each))] : [];
  });
  const elsewhere = exports
    .filter((each) => !isHere(each) && !isProps(each))
    .map((each) => `- [${each.name}](${placeOf(each)}#${each.name.toLowerCase()})`);
  return [
    `# ${entry}`,
    NOTICE,
    ...sections,
    ...(elsewhere.length ? ["## Also exported here", elsewhere.join("\n")] : []),
  ].join("\n\n");
}

/**
 * The API reference, and the component pages with their tables of props filled in.
 * @returns {Promise<{ path: string, content: string }[]>}
 */
export async function generatedPages(entries) {
  const components = entries.find(({ entry }) => entry === "refundkit").exports;
  const ownPages = new Map();
  const pages = readdirSync(join(root, "docs/components")).map((file) => {
    const path = join(root, "docs/components", file);
    const content = readFileSync(path, "utf8").replace(PROPS, (_, start, name, end) => {
      const component = components.find((each) => each.name === name);
      ownPages.set(component.origin, `../components/${file}`);
      return [start, tableOf(component.fields, "prop"), end].join("\n\n");
    });
    return { path, content };
  });

  const coreFirst = entries.toSorted((a, b) => (b.entry === "refundkit/core") - (a.entry === "refundkit/core"));
  const placeOf = (wanted) =>
    ownPages.get(wanted.origin) ??
    `${pageName(coreFirst.find(({ exports }) => exports.some(({ origin }) => origin === wanted.origin)).entry)}.md`;
  for (const entry of entries) {
    pages.push({
      path: join(root, "docs/reference", `${pageName(entry.entry)}.md`),
      content: referenceOf(entry, placeOf),
    });
  }
  const formatted = async (content, filepath) => format(content, { ...(await resolveConfig(filepath)), filepath });
  return Promise.all(pages.map(async ({ path, content }) => ({ path, content: await formatted(content, path) })));
}
