// Seeing what a session changed, and taking it back.
import { type FileDiff, OrcaError, type Params, type Restoration, ago, oneLine } from "#protocol";
import { type Args, command, json, optionalSessionId, text, toggle } from "../command.ts";
import { note, print, printDiff, printJson, printListing, printTable, warn } from "../output.ts";

export const diff = command({
  operands: { id: optionalSessionId },
  flags: {
    turn: toggle("Only the latest turn that changed files: what `orca undo` takes back"),
    stat: toggle("List the files, with counts of lines"),
    json,
  },
  async run({ id, turn, stat, json }, context) {
    const { id: sessionId } = await context.findSession(id);
    const params = { sessionId, of: turn ? "turn" : "session", env: context.sessionEnv } as const;
    const uncovered: string[] = [];
    let ignored: string[] | undefined;
    async function* pagesOf<Name extends "changes/diff" | "changes/patch">(
      method: Name,
      first: Params<Name>,
    ) {
      let cursor: string | undefined;
      do {
        const page = await context.request(method, { ...first, cursor });
        for (const path of page.uncovered) uncovered.push(path);
        ignored ??= page.ignored;
        yield page;
        cursor = page.nextCursor;
      } while (cursor);
    }
    let isEmpty = true;
    async function* patch() {
      const readable = process.stdout.isTTY;
      for await (const { data, warnings } of pagesOf("changes/patch", { ...params, readable })) {
        isEmpty &&= !data;
        yield Buffer.from(data, "base64");
        for (const warning of warnings) warn(warning);
      }
    }

    if (stat || json) {
      let files: FileDiff[] = [];
      for await (const page of pagesOf("changes/diff", params)) files = files.concat(page.files);
      if (json) return printJson({ files, uncovered, ignored });
      isEmpty = files.length === 0;
      if (!isEmpty)
        printTable(
          files.map((file) => [file.status, `+${file.added}`, `-${file.removed}`, file.path]),
        );
    } else await printDiff(patch());
    if (isEmpty) note(`Session ${sessionId} has no changes to show.`);
    if (ignored)
      note(`Not shown, since git ignores them, but covered by undo: ${ignored.join(", ")}`);
    if (uncovered.length > 0)
      warn(`These changed too, and have no snapshot: ${uncovered.join(", ")}`);
  },
});

const restoreFlags = {
  "dry-run": toggle("Only say what would happen"),
  force: toggle("Go ahead though another branch is checked out"),
  "skip-conflicts": toggle("Leave the files that conflict, and restore the rest"),
  overwrite: toggle("Restore the files that conflict too, over the later edits"),
  json,
} as const;
type RestoreArgs = Args<typeof restoreFlags>;

const paramsOf = (args: RestoreArgs) => ({
  dryRun: args["dry-run"],
  force: args.force,
  skipConflicts: args["skip-conflicts"],
  overwrite: args.overwrite,
});

/** By the parameter that gets past a refusal, which the daemon names in the error's `data`. */
const waysOn = new Map<unknown, string>([
  ["force", "--force goes ahead on this branch."],
  [
    "skipConflicts",
    "--skip-conflicts leaves those files and does the rest. --overwrite restores them too, and saves the later edits first.",
  ],
]);

function withAdvice(error: unknown): never {
  if (!(error instanceof OrcaError) || !waysOn.has(error.data)) throw error;
  throw new OrcaError(`${error.message}\n${waysOn.get(error.data)}`, error.code);
}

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
    const result = await context
      .request("changes/undo", {
        sessionId,
        ...paramsOf(args),
        background: args.background,
      })
      .catch(withAdvice);
    const turn = result.prompt ? `"${oneLine(result.prompt, 60)}"` : "the latest changes";
    report(result, args, `Undid ${turn}. \`orca redo ${sessionId}\` reverses this.`);
    const isSurprise = !(args.json || args["dry-run"] || args["skip-conflicts"] || args.overwrite);
    if (isSurprise && result.conflicts.length > 0)
      note("To restore what was left too, redo, then undo with --overwrite.");
  },
});

export const redo = command({
  operands: { id: optionalSessionId },
  flags: restoreFlags,
  async run(args, context) {
    const { id: sessionId } = await context.findSession(args.id);
    const result = await context
      .request("changes/redo", { sessionId, ...paramsOf(args) })
      .catch(withAdvice);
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
    const result = await context.request("session/rewind", params).catch(withAdvice);
    report(result, args, `Rewound ${what} to ${at}.`);
  },
});
