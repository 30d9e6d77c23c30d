// Seeing what a session changed, and taking it back.
import { type FileDiff, OrcaError, type Params, type Restoration, ago, oneLine } from "#protocol";
import { texts } from "#protocol/messages/cli/changes";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { type Args, command, json, optionalSessionId, text, toggle } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printDiff, printJson, printListing, printTable, warn } from "../output.ts";

export const diff = command({
  operands: { id: optionalSessionId },
  flags: {
    turn: toggle(texts.diffTurnHelp),
    stat: toggle(texts.diffStatHelp),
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
          files.map((file) => [
            labelOf(states, file.status),
            `+${file.added}`,
            `-${file.removed}`,
            file.path,
          ]),
        );
    } else await printDiff(patch());
    if (isEmpty) note(texts.noChanges({ sessionId }));
    if (ignored) note(texts.ignored({ paths: ignored.join(", ") }));
    if (uncovered.length > 0) warn(texts.uncovered({ paths: uncovered.join(", ") }));
  },
});

const restoreFlags = {
  "dry-run": toggle(texts.dryRunHelp),
  force: toggle(texts.forceHelp),
  "skip-conflicts": toggle(texts.skipConflictsHelp),
  overwrite: toggle(texts.overwriteHelp),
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
const waysOn = new Map<unknown, () => string>([
  ["force", texts.forceAdvice],
  ["skipConflicts", texts.conflictAdvice],
]);

function withAdvice(error: unknown): never {
  if (!(error instanceof OrcaError) || !waysOn.has(error.data)) throw error;
  throw new OrcaError(`${error.message}\n${waysOn.get(error.data)?.()}`, error.code);
}

function report(result: Restoration, { json, "dry-run": dryRun }: RestoreArgs, summary: string) {
  if (json) return printJson(result);
  const { files, git = [], conflicts, warnings } = result;
  if (files.length > 0)
    printTable(files.map(({ action, path }) => [labelOf(states, action), path]));
  for (const move of git) print(`${move}.`);
  for (const conflict of conflicts) warn(texts.leftAlone({ conflict }));
  for (const warning of warnings) warn(warning);
  if (dryRun) note(texts.dryRun());
  else note(files.length === 0 ? texts.noFileChanged({ summary }) : summary);
}

export const undo = command({
  operands: { id: optionalSessionId },
  flags: {
    ...restoreFlags,
    background: toggle(texts.undoBackgroundHelp),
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
    const summary = result.prompt
      ? texts.undidPrompt({ prompt: oneLine(result.prompt, 60), sessionId })
      : texts.undidLatest({ sessionId });
    report(result, args, summary);
    const isSurprise = !(args.json || args["dry-run"] || args["skip-conflicts"] || args.overwrite);
    if (isSurprise && result.conflicts.length > 0) note(texts.restoreTheRest());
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
    report(result, args, texts.redid());
  },
});

const rewound = {
  both: texts.rewoundBoth,
  code: texts.rewoundCode,
  conversation: texts.rewoundConversation,
};

export const rewind = command({
  operands: { id: optionalSessionId },
  flags: {
    at: text(texts.rewindAtHelp),
    scope: { ...text(texts.rewindScopeHelp), choices: ["both", "code", "conversation"] },
    list: toggle(texts.rewindListHelp),
    ...restoreFlags,
  },
  async run({ id, at, scope = "both", list, ...args }, context) {
    const { id: sessionId } = await context.findSession(id);
    if (list) {
      const { prompts } = await context.request("session/prompts", { sessionId });
      return printListing(prompts, {
        json: args.json,
        empty: texts.rewindEmpty({ sessionId }),
        columns: [
          [heads.message(), ({ messageId }) => messageId],
          [heads.when(), (prompt) => ago(prompt.at)],
          [heads.files(), ({ changedFiles }) => String(changedFiles)],
          [heads.prompt(), (prompt) => oneLine(prompt.text, 80)],
        ],
      });
    }
    if (!at) throw new OrcaError(texts.needsMessage());
    const params = { sessionId, at, scope, ...paramsOf(args) };
    const result = await context.request("session/rewind", params).catch(withAdvice);
    report(result, args, rewound[scope]({ messageId: at }));
  },
});
