const { availableParallelism } = require("node:os");

module.exports = {
  require: ["tsx", "tests/support/cleanup.ts"],
  reporter: "tests/support/reporter.cjs",
  timeout: 60_000,
  "forbid-only": true,
  exit: true,
  parallel: true,
  // Tests spend much of their time waiting for the processes that they start.
  jobs: Math.min(availableParallelism() + 2, 12),
};
