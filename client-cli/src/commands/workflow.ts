import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isatty } from "node:tty";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import {
  type Client,
  OrcaError,
  type WorkflowRun,
  ago,
  followSession,
  isFinished,
  messageOf,
} from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { texts } from "#protocol/messages/cli/workflow";
import { type Args, command, group, json, requiredWord, text, toggle } from "../command.ts";
import type { Context } from "../context.ts";
import { unless } from "../interruption.ts";
import { labelOf } from "../label.ts";
import { complain, note, print, printJson, printListing, printTable, warn } from "../output.ts";
import { budgetFlags, budgetOf } from "../run/flags.ts";
import { exitCodes } from "../run/reporter.ts";
import { terminalAsker } from "../run/terminal-asker.ts";

const MAX_SCRIPT_BYTES = 1024 * 1024;
const id = requiredWord(texts.idHelp);
const runFlags = {
  ...budgetFlags,
  detach: toggle(texts.detachHelp),
  json,
} as const;
type RunArgs = Args<typeof runFlags>;

const isAtTerminal = () => isatty(0) && isatty(2);

/** The approvals of a detached run wait in the inbox. */
const termsOf = (flags: RunArgs) => ({
  unattended: !flags.detach && !isAtTerminal(),
  budget: budgetOf(flags),
});

const statusOf = ({ task, paused }: WorkflowRun) =>
  labelOf(states, paused ? "paused" : task.status);

const resultOf = ({ result }: WorkflowRun) =>
  typeof result === "string" ? result : JSON.stringify(result, null, 2);

/** A file is read here and sent as text, so naming one needs no trust, and works with --remote. */
function scriptAt(given: string): { name: string; script?: string } {
  if (!/[./\\]/.test(given)) return { name: given };
  const path = resolve(given);
  if (!existsSync(path) || !statSync(path).isFile())
    throw new OrcaError(texts.noFile({ path: given }));
  if (statSync(path).size > MAX_SCRIPT_BYTES) throw new OrcaError(texts.tooLarge());
  return { name: basename(path), script: legacyHookDecode(readFileSync(path), "utf-8") };
}

function parseArguments(given = "{}"): unknown {
  try {
    return JSON.parse(given);
  } catch (error) {
    throw new OrcaError(texts.badArguments({ cause: messageOf(error) }));
  }
}

/** Tells of each agent's end, and puts approvals to the person at the terminal. */
async function attend(client: Client, sessionId: string, runId: string): Promise<void> {
  const asker = isAtTerminal() ? terminalAsker(client) : undefined;
  const following = await followSession(client, sessionId, {
    // The wait for the run reports that.
    onLost() {},
    onEvent({ type, payload }, state) {
      const task = type === "task.status.updated" ? payload.task : undefined;
      if (task?.ownerId === runId && isFinished(task.status))
        note(`${labelOf(states, task.status)}: ${task.description.replaceAll(/\s+/g, " ")}`);
      if (type === "warning") warn(payload.message);
      asker?.update(state);
    },
  });
  asker?.update(following.state);
}

async function follow(runId: string, sessionId: string, flags: RunArgs, context: Context) {
  if (flags.detach) return flags.json ? printJson({ runId }) : print(runId);
  const client = await context.connect();
  const { asked } = context.interruption.defer();
  await attend(client, sessionId, runId);
  const ended = client.persist("workflow/wait", { runId });
  await unless(asked, ended).catch(() => client.persist("workflow/stop", { runId }));
  const run = await ended;
  if (flags.json) printJson(run);
  else if (run.task.status === "completed") print(resultOf(run));
  if (!flags.json && run.error !== undefined) {
    complain(run.error);
    const { calls } = await client.persist("workflow/show", { runId });
    if (calls.length > 0) note(texts.callsKept({ runId }));
  }
  return run.outcome === "cancelled"
    ? context.interruption.exitCode
    : exitCodes[run.outcome ?? "failed"];
}

const run = command({
  operands: { workflow: requiredWord(texts.runWorkflowHelp) },
  flags: { args: text(texts.runArgsHelp), ...runFlags },
  async run({ workflow, args, ...flags }, context) {
    const request = {
      ...scriptAt(workflow),
      args: parseArguments(args),
      ...termsOf(flags),
    };
    const { cwd, sessionEnv: env, settings } = context;
    const title = texts.title({ name: request.name });
    const { sessionId, warnings } = await context.request("session/create", {
      cwd,
      env,
      title,
      ...settings,
    });
    for (const warning of warnings) warn(warning);
    const { runId } = await context
      .request("workflow/run", { sessionId, ...request })
      .catch(async (error: unknown) => {
        await context.request("session/delete", { sessionId });
        throw error;
      });
    return follow(runId, sessionId, flags, context);
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    const listing = await context.request("workflow/list", context.folderParams);
    if (json) return printJson(listing);
    printListing(listing.saved, {
      json,
      empty: texts.noneSaved(),
      columns: [
        [heads.workflow(), ({ name }) => name],
        [heads.file(), ({ path }) => path],
      ],
    });
    printListing(listing.runs, {
      json,
      empty: texts.noRuns(),
      columns: [
        [heads.run(), ({ task }) => task.id],
        [heads.status(), statusOf],
        [heads.started(), ({ task }) => ago(task.createdAt)],
        [heads.workflow(), ({ task }) => task.description],
      ],
    });
  },
});

const show = command({
  operands: { id },
  flags: { json },
  async run({ id: runId, json }, context) {
    const shown = await context.request("workflow/show", { runId });
    if (json) return printJson(shown);
    const { run, calls } = shown;
    print(
      texts.run({
        workflow: run.task.description,
        status: statusOf(run),
        sessionId: run.task.sessionId,
      }),
    );
    if (calls.length > 0)
      printTable(
        calls.map(({ phase = "", task }) => [
          phase,
          task.id,
          labelOf(states, task.status),
          task.description,
        ]),
      );
    if (run.error ?? run.result) print(run.error ?? resultOf(run));
  },
});

const stop = command({
  operands: { id },
  async run({ id: runId }, context) {
    const { task } = (await context.request("workflow/show", { runId })).run;
    if (isFinished(task.status))
      return note(texts.endedAlready({ runId, status: labelOf(states, task.status) }));
    await context.request("workflow/stop", { runId });
    note(texts.stopped({ runId }));
  },
});

const pause = command({
  operands: { id },
  async run({ id: runId }, context) {
    await context.request("workflow/pause", { runId });
    note(texts.paused({ runId }));
  },
});

const resume = command({
  operands: { id },
  flags: runFlags,
  async run({ id, ...flags }, context) {
    const { sessionId } = (await context.request("workflow/show", { runId: id })).run.task;
    await context.request("session/update", { sessionId, ...context.settings });
    const { runId } = await context.request("workflow/resume", {
      ...termsOf(flags),
      runId: id,
      env: context.sessionEnv,
    });
    return follow(runId, sessionId, flags, context);
  },
});

export const workflow = group(list, [
  ["run <workflow>", texts.runSummary, run],
  ["list", texts.listSummary, list],
  ["show <id>", texts.showSummary, show],
  ["stop <id>", texts.stopSummary, stop],
  ["pause <id>", texts.pauseSummary, pause],
  ["resume <id>", texts.resumeSummary, resume],
]);
