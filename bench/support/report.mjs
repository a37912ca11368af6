import { cpus } from "node:os";

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median of each field. */
export function medians(runs) {
  return Object.fromEntries(Object.keys(runs[0]).map((field) => [field, median(runs.map((run) => run[field]))]));
}

export function figure(value, unit = "") {
  return `${value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 })} ${unit}`.trim();
}

export function printTable(header, rows) {
  console.log(`\n${[header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}`);
}

export function printMachine(browser) {
  console.log(`\n${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, Chromium ${browser}`);
}
