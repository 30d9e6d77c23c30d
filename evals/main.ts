// `npm run eval`: see docs/evals.md.
import { parseArgs } from "node:util";
import { faultLine, heading, row } from "./report.ts";
import { type Result, orca, runTask } from "./run.ts";
import { tasks } from "./tasks/index.ts";

const USAGE = `Usage: npm run eval -- [-m PROVIDER/MODEL] [--effort LEVEL] [TASK...]
Tasks: ${tasks.map(({ name }) => name).join(", ")}`;

async function main(signal: AbortSignal): Promise<boolean> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      model: { type: "string", short: "m" },
      effort: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return true;
  }
  const unknown = positionals.find((given) => !tasks.some(({ name }) => name === given));
  if (unknown) throw new Error(`There is no task named ${unknown}.\n${USAGE}`);
  const chosen = tasks.filter(({ name }) => positionals.length === 0 || positionals.includes(name));
  const flags = Object.entries(values).map(([name, value]) => `--${name}=${value}`);

  const hadDaemon = (await orca(["daemon", "status"])).code === 0;
  const results: Result[] = [];
  try {
    for (const task of chosen) {
      signal.throwIfAborted();
      const result = await runTask(task, flags, signal);
      if (results.push(result) === 1) console.log(heading);
      console.log(row(task.name, [result]));
      if (result.fault) console.log(faultLine(result.fault));
    }
  } finally {
    if (results.length > 0) console.log(row("total", results));
    // Without `--force`, so that work which the user has started meanwhile goes on.
    if (!hadDaemon) await orca(["daemon", "stop"]);
  }
  return results.every(({ fault }) => !fault);
}

const controller = new AbortController();
for (const name of ["SIGINT", "SIGTERM"])
  process.on(name, () => controller.abort(new Error("Stopped.")));
try {
  process.exitCode = (await main(controller.signal)) ? 0 : 2;
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
