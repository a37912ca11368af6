import type { Page } from "@playwright/test";

/** A list that fills with the page's uncaught errors, and with the errors and warnings in its console. */
export function watchFaults(page: Page): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) faults.push(message.text());
  });
  return faults;
}
