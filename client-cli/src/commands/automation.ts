import { type Automation, ago } from "#protocol";
import { command, group, json, requiredWord, text, words } from "../command.ts";
import { note, print, printJson, printListing, warn } from "../output.ts";
import { turnFlags, turnOptionsOf } from "../run/flags.ts";

const id = requiredWord("An automation's name or id");

const nextRunOf = ({ nextRunAt, timeZone }: Automation) =>
  nextRunAt ? new Date(nextRunAt).toLocaleString("sv", { timeZone }) : "never";

function lastRunOf({ running, lastRun }: Automation): string {
  if (!lastRun) return "none";
  return `${running ? "running" : (lastRun.status ?? "interrupted")}, ${ago(lastRun.startedAt)}`;
}

const add = command({
  operands: { prompt: words("What each run is to do") },
  flags: {
    cron: {
      ...text('When, as in "0 9 * * mon-fri"; required'),
      alias: "schedule",
      demandOption: true,
    },
    name: text("A name to run and remove it by"),
    ...turnFlags,
    json,
  },
  async run(args, context) {
    const { verifier, verifierRetries, budget } = turnOptionsOf(args);
    const { automation, warnings } = await context.request("automation/add", {
      name: args.name,
      prompt: args.prompt.join(" "),
      cron: args.cron,
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      cwd: context.cwd,
      settings: context.settings,
      verifier,
      verifierRetries,
      budget,
      env: context.sessionEnv,
    });
    for (const warning of warnings) warn(warning);
    if (args.json) return printJson(automation);
    print(automation.id);
    note(
      `It runs next at ${nextRunOf(automation)}, if the daemon is running. \`orca daemon install\` starts it after a reboot.`,
    );
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("automation/list", {})).automations, {
      json,
      empty: "There are no automations. Add one with `orca automation add --cron SCHEDULE PROMPT`.",
      columns: {
        ID: (automation) => automation.id,
        SCHEDULE: ({ cron }) => cron,
        NEXT: nextRunOf,
        LAST: lastRunOf,
        MODE: ({ settings }) => settings.mode ?? "",
        FOLDER: ({ cwd }) => cwd,
        NAME: ({ name }) => name,
      },
    });
  },
});

const run = command({
  operands: { id },
  flags: { json },
  async run({ id, json }, context) {
    const started = await context.request("automation/run", { id });
    if (json) return printJson(started);
    print(started.sessionId);
    note(`Its result will be in \`orca inbox\`. \`orca wait ${started.sessionId}\` waits for it.`);
  },
});

const remove = command({
  operands: { id },
  flags: { json },
  async run({ id, json }, context) {
    await context.request("automation/remove", { id });
    if (json) printJson({ removed: id });
    else note(`Removed ${id}.`);
  },
});

export const automation = group(list, [
  ["add [prompt..]", "Run a prompt on a cron schedule, in this folder", add],
  ["list", "List the automations", list],
  ["run <id>", "Run one now", run],
  ["remove <id>", "End a schedule", remove],
]);
