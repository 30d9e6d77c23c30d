// Seeing what a session changed, and taking it back.
import { OrcaError, type Restoration, ago } from "#protocol";
import { type Args, command, json, optionalSessionId, text, toggle } from "../command.ts";
import {
  note,
  oneLine,
  print,
  printDiff,
  printJson,
  printListing,
  printTable,
  warn,
} from "../output.ts";

export const diff = command({
  operands: { id: optionalSessionId },
  flags: {
    turn: toggle("Only the latest turn that changed files: what `orca undo` takes back"),
    stat: toggle("List the files, with counts of lines"),
    json,
  },
  async run({ id, turn, stat, json }, context) {
    const { id: sessionId } = await context.findSession(id);
    const of = turn ? "turn" : "session";
    const result = await context.request("changes/diff", {
      sessionId,
      of,
      env: context.sessionEnv,
    });
    if (json) return printJson(result);
    const { files, uncovered } = result;
    if (files.length === 0) note(`Session ${sessionId} has no changes to show.`);
    else if (!stat) printDiff(files);
    else
      printTable(
        files.map((file) => [file.status, `+${file.added}`, `-${file.removed}`, file.path]),
      );
    if (uncovered.length > 0)
      warn(`These changed too, and have no snapshot: ${uncovered.join(", ")}`);
  },
});

const restoreFlags = {
  "dry-run": toggle("Only say what would happen"),
  force: toggle("Go ahead though another branch is checked out"),
  "skip-conflicts": toggle("Leave the files that conflict, and restore the rest"),
  json,
} as const;
type RestoreArgs = Args<typeof restoreFlags>;

const paramsOf = ({ "dry-run": dryRun, force, "skip-conflicts": skipConflicts }: RestoreArgs) => ({
  dryRun,
  force,
  skipConflicts,
});

function report(result: Restoration, { json, "dry-run": dryRun }: RestoreArgs, summary: string) {
  if (json) return printJson(result);
  const { files, git = [], conflicts, warnings } = result;
  if (files.length > 0) printTable(files.map(({ action, path }) => [action, path]));
  for (const move of git) print(`${move}.`);
  for (const conflict of conflicts) warn(`Left as it is: ${conflict}`);
  for (const warning of warnings) warn(warning);
  if (dryRun) note("This was a dry run. Nothing was changed.");
  else note(`${summary}${files.length === 0 ? " No file had to change." : ""}`);
}

export const undo = command({
  operands: { id: optionalSessionId },
  flags: {
    ...restoreFlags,
    background: toggle("Also take back what changed beside its servers and watchers"),
  },
  async run(args, context) {
    const { id: sessionId } = await context.findSession(args.id);
    const result = await context.request("changes/undo", {
      sessionId,
      ...paramsOf(args),
      background: args.background,
    });
    const turn = result.prompt ? `"${oneLine(result.prompt, 60)}"` : "the latest changes";
    report(result, args, `Undid ${turn}. \`orca redo ${sessionId}\` reverses this.`);
  },
});

export const redo = command({
  operands: { id: optionalSessionId },
  flags: restoreFlags,
  async run(args, context) {
    const { id: sessionId } = await context.findSession(args.id);
    const result = await context.request("changes/redo", { sessionId, ...paramsOf(args) });
    report(result, args, "Brought the changes back.");
  },
});

export const rewind = command({
  operands: { id: optionalSessionId },
  flags: {
    at: text("A message id: go to just after a reply, or just before a prompt"),
    scope: { ...text("What to rewind (both)"), choices: ["both", "code", "conversation"] },
    list: toggle("List the prompts, with their message ids"),
    ...restoreFlags,
  },
  async run({ id, at, scope = "both", list, ...args }, context) {
    const { id: sessionId } = await context.findSession(id);
    if (list) {
      const { prompts } = await context.request("session/prompts", { sessionId });
      return printListing(prompts, {
        json: args.json,
        empty: `Session ${sessionId} has no prompts.`,
        columns: {
          MESSAGE: ({ messageId }) => messageId,
          WHEN: (prompt) => ago(prompt.at),
          FILES: ({ changedFiles }) => String(changedFiles),
          PROMPT: (prompt) => oneLine(prompt.text, 80),
        },
      });
    }
    if (!at)
      throw new OrcaError("Name a message with --at. `orca rewind --list` shows the prompts.");
    const params = { sessionId, at, scope, ...paramsOf(args) };
    const what = scope === "both" ? "the code and the conversation" : `the ${scope}`;
    report(await context.request("session/rewind", params), args, `Rewound ${what} to ${at}.`);
  },
});
