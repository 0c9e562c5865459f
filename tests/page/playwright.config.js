// `cargo xtask test page` runs these tests. It names the `scoria` program in SCORIA.

const { execSync } = require("node:child_process");

module.exports = {
  outputDir: "../../out/test/page",
  reporter: "list",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 810 },
    launchOptions: { executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim() },
  },
};
