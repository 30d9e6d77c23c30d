// Keeps the session's `Secrets` abreast of what its tools touch, and masks out of files.
import { resolve } from "node:path";
import type { Journal } from "../../journal/journal.ts";
import { defineProjection } from "../../journal/projection.ts";
import { expandHome, placesOf } from "../../policy/places.ts";
import { mayHoldSecrets } from "../../policy/secret-files.ts";
import { MASK, holdsMask } from "../../policy/secrets.ts";
import { onlyNamesFiles } from "../../policy/shell/files.ts";
import { parseScript } from "../../policy/shell/script.ts";
import type { Feature } from "../../session/feature.ts";
import type { ToolCall } from "../../tools/tool.ts";

const MAX_MENTIONS = 64;

const hasRead = defineProjection<{ secrets: boolean }>({
  initial: () => ({ secrets: false }),
  apply(read, { type }) {
    if (type === "secrets.read") read.secrets = true;
  },
});

function noteReading(journal: Journal): void {
  if (!journal.project(hasRead).secrets) journal.append("secrets.read", {});
}

/** The files that may hold secrets among the words of a command, or of a search's results. */
function filesMentioned(text: string, { intent, turn }: ToolCall): string[] {
  if (!/\.(env|pem|key|p8|npmrc|dev\.vars)|id_/.test(text)) return [];
  const words = [...new Set(text.split(/[\s:;,'"`=<>|&()]+/))]
    .filter(mayHoldSecrets)
    .slice(0, MAX_MENTIONS);
  const cwd = intent.command?.cwd ?? turn.cwd;
  const changedTo = [...(intent.command?.script ?? "").matchAll(/\bcd ([\w./-]+)/g)].slice(
    0,
    MAX_MENTIONS,
  );
  const folders = [cwd, ...changedTo.map(([, folder = ""]) => resolve(cwd, folder))];
  return folders.flatMap((folder) =>
    words.map((word) => resolve(folder, expandHome(word, placesOf(turn).home))),
  );
}

/** A script without the parts, such as `echo .env >> .gitignore`, that name a file and do not read it. */
async function readingPartsOf(script: string): Promise<string> {
  const { commands } = await parseScript(script);
  return commands
    .filter((part) => onlyNamesFiles(part) && part.words.every(({ kind }) => kind !== "computed"))
    .reduce(
      (rest, { words }) => rest.replace(words.map(({ source }) => source).join(" "), ""),
      script,
    );
}

export const secrets = (rootJournalOf: (sessionId: string) => Journal): Feature => ({
  beforeTool(call) {
    const { intent, args, turn } = call;
    // An approval's preview may show the file.
    turn.secrets.learnFrom(intent.paths ?? []);
    const mayWrite = intent.action === "write" || intent.action === "shell";
    if (!mayWrite || !holdsMask(JSON.stringify(args))) return undefined;
    return {
      refusal: `${MASK} stands for a secret that you cannot see, and writing it would destroy the real value. Leave that text out: edit round it, or append to the file.`,
    };
  },

  async aroundTool(call, run) {
    const { intent, turn } = call;
    const { secrets: known } = turn;
    const { paths = [], command: { script = "" } = {} } = intent;
    const named = [...paths, ...filesMentioned(script, call)];
    // Before, since the call may move a file or stream it; after, since it may have made one.
    known.refresh();
    const readsSecrets =
      known.learnFrom(named) &&
      intent.action !== "write" &&
      (!script || known.learnFrom(filesMentioned(await readingPartsOf(script), call)));
    const result = await run();
    known.refresh();
    known.learnFrom([...named, ...filesMentioned(result.output, call)]);
    // A tool that cuts its own output has masked it already.
    if (readsSecrets || holdsMask(result.output) || known.appearIn(result.output))
      noteReading(rootJournalOf(turn.sessionId));
    return result;
  },

  // The output of a command that ends in the background is in no call's result.
  onAppend({ type, payload }, { id }) {
    if (type === "context.noted" && payload.source === "command" && holdsMask(payload.text))
      noteReading(rootJournalOf(id));
  },
});
