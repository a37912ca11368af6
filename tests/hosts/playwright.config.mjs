import config from "../../playwright.config.mjs";

export default {
  ...config,
  testDir: ".",
  outputDir: `../../${config.outputDir}`,
  use: { ...config.use, hostScript: "tests/hosts/page/main.tsx" },
};
