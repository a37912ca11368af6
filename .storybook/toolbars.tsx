import type { Decorator, Preview } from "@storybook/react-vite";
import { RefundProvider } from "refundkit";

const TIME_ZONES = ["America/Los_Angeles", "America/New_York", "UTC", "Europe/Berlin", "Asia/Dubai", "Asia/Tokyo"];

export const globalTypes: Preview["globalTypes"] = {
  theme: {
    description: "Theme",
    toolbar: { icon: "mirror", items: ["system", "light", "dark"], dynamicTitle: true },
  },
  timeZone: {
    description: "Time zone",
    toolbar: { icon: "time", items: TIME_ZONES, dynamicTitle: true },
  },
};

export const initialGlobals = { theme: "light", timeZone: "America/New_York" };

/** Stands in for the host's page. A story's own provider inherits these words and this theme. */
export const withToolbars: Decorator = (Story, { globals: { theme, timeZone }, viewMode }) => (
  <RefundProvider theme={theme} timeZone={timeZone}>
    <div className="page" data-theme={theme} data-view={viewMode}>
      <Story />
    </div>
  </RefundProvider>
);
