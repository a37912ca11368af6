import type { Decorator, Preview } from "@storybook/react-vite";
import { useMemo } from "react";
import { RefundProvider } from "refundkit";
import { decodeDesign } from "../stories/studio/design.js";
import { Designed } from "../stories/studio/designed.js";
import { HostLanguage } from "../stories/support/host-words.js";
import { LANGUAGES, LOCALES } from "../stories/support/locales.js";

const TIME_ZONES = ["America/Los_Angeles", "America/New_York", "UTC", "Europe/Berlin", "Asia/Dubai", "Asia/Tokyo"];

export const globalTypes: Preview["globalTypes"] = {
  theme: {
    description: "Theme",
    toolbar: { icon: "mirror", items: ["system", "light", "dark"], dynamicTitle: true },
  },
  locale: {
    description: "Language",
    toolbar: { icon: "globe", items: LANGUAGES, dynamicTitle: true },
  },
  timeZone: {
    description: "Time zone",
    toolbar: { icon: "time", items: TIME_ZONES, dynamicTitle: true },
  },
};

export const initialGlobals = { theme: "light", locale: "en", timeZone: "America/New_York", design: "" };

/** Stands in for the host's page. A story's own provider inherits these words and this theme. */
export const withToolbars: Decorator = function HostPage(Story, { globals, viewMode }) {
  const { theme, locale, timeZone } = globals;
  const design = useMemo(() => (globals.design ? decodeDesign(globals.design) : undefined), [globals.design]);
  return (
    <RefundProvider theme={theme} copy={LOCALES[locale]} locale={locale} timeZone={timeZone}>
      <HostLanguage value={locale}>
        <Designed design={design === "unreadable" ? undefined : design} locale={locale}>
          <div
            className="page"
            lang={locale}
            dir={LOCALES[locale]?.dir}
            data-theme={theme}
            data-refund-theme={theme}
            data-view={viewMode}
          >
            <Story />
          </div>
        </Designed>
      </HostLanguage>
    </RefundProvider>
  );
};
