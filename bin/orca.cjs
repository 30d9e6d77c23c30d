#!/usr/bin/env node
try {
  // Libraries read it as they load, and would die with a stack trace.
  process.cwd();
} catch {
  console.error("orca: The current folder no longer exists. Change to another.");
  process.exit(1);
}
// Scripts run `exec` many times over, so it has a code cache of its own functions.
require("./load.cjs").run("cli", process.argv[2] === "exec" ? "exec" : "cli");
