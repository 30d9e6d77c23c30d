const { availableParallelism } = require("node:os");

module.exports = {
  require: ["tsx", "./bin/v8-flags.cjs", "tests/support/cleanup.ts", "tests/support/warm-up.ts"],
  reporter: "tests/support/reporter.cjs",
  timeout: 60_000 * Number(process.env.ORCA_TEST_EFFORT ?? 1),
  "forbid-only": true,
  exit: true,
  parallel: true,
  // Tests spend much of their time waiting for the processes that they start.
  jobs: Math.min(availableParallelism() + 2, 12),
};
