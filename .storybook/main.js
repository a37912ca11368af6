import { aliases } from "../scripts/aliases.mjs";

/** @type {import("@storybook/react-vite").StorybookConfig} */
export default {
  framework: "@storybook/react-vite",
  stories: ["../stories/**/*.mdx", "../stories/**/*.stories.tsx"],
  addons: ["@storybook/addon-docs", "@storybook/addon-a11y"],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  typescript: {
    // The default reader gives up on a type that comes from another file.
    reactDocgen: "react-docgen-typescript",
    reactDocgenTypescriptOptions: {
      include: ["src/components/styled/*.tsx", "src/components/centre/*.tsx"],
      shouldExtractLiteralValuesFromEnum: true,
      shouldRemoveUndefinedFromOptional: true,
      propFilter: ({ parent }) => !parent?.fileName.includes("node_modules"),
    },
  },
  features: { backgrounds: false, sidebarOnboardingChecklist: false },
  async viteFinal(config) {
    const { mergeConfig } = await import("vite");
    return mergeConfig(config, { resolve: { alias: aliases }, build: { chunkSizeWarningLimit: 2_000 } });
  },
};
