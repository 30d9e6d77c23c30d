import { type Automation, ago } from "#protocol";
import { texts } from "#protocol/messages/cli/automation";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { command, group, json, requiredWord, text, words } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing, warn } from "../output.ts";
import { turnFlags, turnOptionsOf } from "../run/flags.ts";

const id = requiredWord(texts.idHelp);

const nextRunOf = ({ nextRunAt, timeZone, paused }: Automation) =>
  nextRunAt
    ? new Date(nextRunAt).toLocaleString("sv", { timeZone })
    : paused
      ? states.paused()
      : texts.never();

function lastRunOf({ running, lastRun }: Automation): string {
  if (!lastRun) return texts.noRun();
  const status = labelOf(states, running ? "running" : (lastRun.status ?? "interrupted"));
  return texts.lastRun({ status, ago: ago(lastRun.startedAt) });
}

const add = command({
  operands: { prompt: words(texts.addPromptHelp) },
  flags: {
    cron: {
      ...text(texts.addCronHelp),
      alias: "schedule",
      demandOption: true,
    },
    name: text(texts.addNameHelp),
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
    note(texts.added({ time: nextRunOf(automation) }));
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("automation/list", {})).automations, {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.id(), (automation) => automation.id],
        [heads.schedule(), ({ cron }) => cron],
        [heads.next(), nextRunOf],
        [heads.last(), lastRunOf],
        [heads.mode(), ({ settings }) => settings.mode ?? ""],
        [heads.folder(), ({ cwd }) => cwd],
        [heads.name(), ({ name }) => name],
      ],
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
    note(texts.started({ sessionId: started.sessionId }));
  },
});

const pausing = (paused: boolean) =>
  command({
    operands: { id },
    flags: { json },
    async run({ id, json }, context) {
      await context.request("automation/pause", { id, paused });
      if (json) printJson({ id, paused });
      else note(paused ? texts.paused({ id }) : texts.resumed({ id }));
    },
  });

const remove = command({
  operands: { id },
  flags: { json },
  async run({ id, json }, context) {
    await context.request("automation/remove", { id });
    if (json) printJson({ removed: id });
    else note(texts.removed({ id }));
  },
});

export const automation = group(list, [
  ["add [prompt..]", texts.addSummary, add],
  ["list", texts.listSummary, list],
  ["run <id>", texts.runSummary, run],
  ["pause <id>", texts.pauseSummary, pausing(true)],
  ["resume <id>", texts.resumeSummary, pausing(false)],
  ["remove <id>", texts.removeSummary, remove],
]);
