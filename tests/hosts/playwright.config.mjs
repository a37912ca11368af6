import config from "../../playwright.config.mjs";

export default {
  ...config,
  testDir: ".",
  outputDir: `../../${config.outputDir}`,
  use: { ...config.use, hostFolder: "tests/hosts/page" },
};
