import { defineConfig } from "tsup";

export default defineConfig([
  // File for file, so that "use client" stays in place and a bundler can drop an unused component whole.
  { entry: ["src/**/*.{ts,tsx}"], bundle: false, format: "esm", target: "es2022" },
  { entry: { styles: "src/components/styles/index.css" }, target: "esnext" },
]);
