import { defineConfig } from "@playwright/test";
import base from "../../playwright.config.mjs";

export default defineConfig(base, { testDir: ".", outputDir: `../../${base.outputDir}`, fullyParallel: true });
