const { defineConfig } = require("@playwright/test");
const { existsSync } = require("node:fs");
const { delimiter, join } = require("node:path");

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));

module.exports = defineConfig({
  outputDir: "../../target/browser-results",
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 30_000 },
  workers: 2,
  fullyParallel: true,
  use: {
    actionTimeout: 30_000,
    // A sub-path, as on a static host.
    baseURL: "http://127.0.0.1:4317/book/",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
      args: ["--disable-background-networking", "--disable-component-update"],
    },
  },
  webServer: {
    command: "python3 -m http.server 4317 --bind 127.0.0.1 --directory ../../target",
    url: "http://127.0.0.1:4317/book/",
    stderr: "ignore",
  },
});
