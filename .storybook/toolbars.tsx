import type { Decorator, Preview } from "@storybook/react-vite";
import { RefundProvider } from "refundkit";
import { LOCALES } from "../stories/support/locales.js";

const TIME_ZONES = ["America/Los_Angeles", "America/New_York", "UTC", "Europe/Berlin", "Asia/Dubai", "Asia/Tokyo"];

const names = new Intl.DisplayNames("en", { type: "language" });
const languages = Object.keys(LOCALES).map((value) => ({ value, title: names.of(value), right: value }));

export const globalTypes: Preview["globalTypes"] = {
  theme: {
    description: "Theme",
    toolbar: { icon: "mirror", items: ["system", "light", "dark"], dynamicTitle: true },
  },
  locale: {
    description: "Language",
    toolbar: { icon: "globe", items: languages, dynamicTitle: true },
  },
  timeZone: {
    description: "Time zone",
    toolbar: { icon: "time", items: TIME_ZONES, dynamicTitle: true },
  },
};

export const initialGlobals = { theme: "light", locale: "en", timeZone: "America/New_York" };

/** Stands in for the host's page. A story's own provider inherits these words and this theme. */
export const withToolbars: Decorator = (Story, { globals: { theme, locale, timeZone }, viewMode }) => (
  <RefundProvider theme={theme} copy={LOCALES[locale]} locale={locale} timeZone={timeZone}>
    <div className="page" dir={LOCALES[locale]?.dir} data-theme={theme} data-view={viewMode}>
      <Story />
    </div>
  </RefundProvider>
);
