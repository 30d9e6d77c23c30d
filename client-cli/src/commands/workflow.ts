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
import { type Args, command, group, json, requiredWord, text, toggle } from "../command.ts";
import type { Context } from "../context.ts";
import { unless } from "../interruption.ts";
import { note, print, printJson, printListing, printTable, warn } from "../output.ts";
import { budgetFlags, budgetOf } from "../run/flags.ts";
import { exitCodes } from "../run/reporter.ts";
import { terminalAsker } from "../run/terminal-asker.ts";

const MAX_SCRIPT_BYTES = 1024 * 1024;
const id = requiredWord("The id of a run");
const runFlags = {
  ...budgetFlags,
  detach: toggle("Print the run's id and leave it to the daemon"),
  json,
} as const;
type RunArgs = Args<typeof runFlags>;

const isAtTerminal = () => isatty(0) && isatty(2);

/** The approvals of a detached run wait in the inbox. */
const termsOf = (flags: RunArgs) => ({
  unattended: !flags.detach && !isAtTerminal(),
  budget: budgetOf(flags),
});

const statusOf = ({ task, paused }: WorkflowRun) => (paused ? "paused" : task.status);

const resultOf = ({ result }: WorkflowRun) =>
  typeof result === "string" ? result : JSON.stringify(result, null, 2);

/** A file is read here and sent as text, so naming one needs no trust, and works with --remote. */
function scriptAt(given: string): { name: string; script?: string } {
  if (!/[./\\]/.test(given)) return { name: given };
  const path = resolve(given);
  if (!existsSync(path) || !statSync(path).isFile())
    throw new OrcaError(`There is no file ${given}.`);
  if (statSync(path).size > MAX_SCRIPT_BYTES)
    throw new OrcaError("A workflow script may be at most 1 MiB.");
  return { name: basename(path), script: legacyHookDecode(readFileSync(path), "utf-8") };
}

function parseArguments(given = "{}"): unknown {
  try {
    return JSON.parse(given);
  } catch (error) {
    throw new OrcaError(`--args is not JSON: ${messageOf(error)}`);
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
        note(`${task.status}: ${task.description.replaceAll(/\s+/g, " ")}`);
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
    note(`orca: ${run.error}`);
    const { calls } = await client.persist("workflow/show", { runId });
    if (calls.length > 0) note(`Its finished calls are kept: orca workflow resume ${runId}`);
  }
  return run.outcome === "cancelled"
    ? context.interruption.exitCode
    : exitCodes[run.outcome ?? "failed"];
}

const run = command({
  operands: { workflow: requiredWord("A file, or the name of a saved workflow") },
  flags: { args: text("The script's arguments, as JSON"), ...runFlags },
  async run({ workflow, args, ...flags }, context) {
    const request = {
      ...scriptAt(workflow),
      args: parseArguments(args),
      ...termsOf(flags),
    };
    const { cwd, sessionEnv: env, settings } = context;
    const title = `Workflow ${request.name}`;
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
    const listing = await context.request("workflow/list", context.site);
    if (json) return printJson(listing);
    printListing(listing.saved, {
      json,
      empty: "There are no saved workflows.",
      columns: { WORKFLOW: ({ name }) => name, FILE: ({ path }) => path },
    });
    printListing(listing.runs, {
      json,
      empty: "There are no runs.",
      columns: {
        RUN: ({ task }) => task.id,
        STATUS: statusOf,
        STARTED: ({ task }) => ago(task.createdAt),
        WORKFLOW: ({ task }) => task.description,
      },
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
    print(`${run.task.description}: ${statusOf(run)}, in session ${run.task.sessionId}`);
    if (calls.length > 0)
      printTable(
        calls.map(({ phase = "", task }) => [phase, task.id, task.status, task.description]),
      );
    if (run.error ?? run.result) print(run.error ?? resultOf(run));
  },
});

const stop = command({
  operands: { id },
  async run({ id: runId }, context) {
    const { task } = (await context.request("workflow/show", { runId })).run;
    if (isFinished(task.status)) return note(`${runId} had ended already: ${task.status}.`);
    await context.request("workflow/stop", { runId });
    note(`Stopped ${runId}.`);
  },
});

const pause = command({
  operands: { id },
  async run({ id: runId }, context) {
    await context.request("workflow/pause", { runId });
    note(`Paused ${runId}.`);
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
  ["run <workflow>", "Run a workflow, and print its default export", run],
  ["list", "List saved workflows and the latest runs", list],
  ["show <id>", "Show a run and its agent calls", show],
  ["stop <id>", "Cancel a run and its agents", stop],
  ["pause <id>", "Let a run's agents finish, and start no more", pause],
  ["resume <id>", "Carry on a paused or broken-off run, reusing its finished calls", resume],
]);
