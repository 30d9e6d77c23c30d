// Teaches the session's `Secrets` the files that its tools touch, and keeps masks from being written to files.
import { resolve } from "node:path";
import type { Children } from "../../../base/children.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";
import { expandHome, placesOf } from "../../../policy/places.ts";
import { mayHoldSecrets } from "../../../policy/secret-files.ts";
import { MASK, holdsMask } from "../../../policy/secrets.ts";
import { isRandom } from "../../../policy/secrets/values.ts";
import { onlyNamesFiles } from "../../../policy/shell/files.ts";
import { parseScript } from "../../../policy/shell/script.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Store } from "../../../store/store.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { OrdinaryValues } from "./ordinary.ts";

const MAX_MENTIONS = 64;
/** By then the request is on its way. */
const PREPARE_AFTER_MS = 20;
/** Far more than is shown of a result. */
const MAX_SEARCHED = 2 ** 18;

const hasRead = defineProjection<{ secrets: boolean }>({
  initial: () => ({ secrets: false }),
  apply(read, { type }) {
    if (type === "secrets.read") read.secrets = true;
  },
});

function noteReading(journal: Journal): void {
  if (!journal.project(hasRead).secrets) journal.append("secrets.read", {});
}

/** The words of a command, or of a search's results, as the paths that they may be. */
function filesMentioned(
  text: string,
  { intent, turn }: ToolCall,
  isWanted: (word: string) => boolean,
): string[] {
  const words = [...new Set(text.split(/[\s:;,'"`=<>|&()]+/))]
    .filter(isWanted)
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

const mayBeFile = (word: string) => /^[\w~./@+-]{1,255}$/.test(word) && /[./]/.test(word);

interface Services {
  rootJournalOf: (sessionId: string) => Journal;
  children: Children;
  store: Store;
}

export function secrets({ rootJournalOf, children, store }: Services): Feature {
  const starts = store.table<string>("secrets.starts");
  const ordinary = new OrdinaryValues(children, starts);
  const rootOf = (turn: Turn) => rootJournalOf(turn.sessionId).state.id;
  const sortOut = (turn: Turn) => ordinary.sortOut(rootOf(turn), turn);
  const prepare = (turn: Turn) =>
    Promise.all([
      ordinary.startOf(rootOf(turn), turn),
      turn.secrets.survey(),
      turn.config.keyStore?.glance(turn.env),
    ]);

  return {
    // Instructions may repeat a password that a person chose. Other values are not worth the wait.
    async turnStarted(turn) {
      turn.secrets.refresh();
      if ([...turn.secrets.known.entries.keys()].some((value) => !isRandom(value)))
        await sortOut(turn);
    },

    // While the model thinks, so that its first call need not wait. That call meets any failure.
    aroundRequest(turn, route, send) {
      const timer = setTimeout(() => void prepare(turn).catch(() => {}), PREPARE_AFTER_MS);
      return send(route).finally(() => clearTimeout(timer));
    },

    async beforeTool(call) {
      const { intent, args, turn } = call;
      const { paths = [], command: { script = "" } = {} } = intent;
      const mayWrite = intent.action === "write" || intent.action === "shell";
      if (mayWrite && holdsMask(JSON.stringify(args))) {
        return {
          refusal: `${MASK} stands for a secret that you cannot see, and writing it would destroy the real value. Leave that text out: edit round it, or append to the file.`,
        };
      }
      await prepare(turn);
      // An approval's preview may show the file.
      turn.secrets.learnFrom([...paths, ...filesMentioned(script, call, mayBeFile)]);
      await sortOut(turn);
      return undefined;
    },

    async aroundTool(call, run) {
      const { intent, turn } = call;
      const { secrets: known } = turn;
      const { paths = [], command: { script = "" } = {} } = intent;
      const named = [...paths, ...filesMentioned(script, call, mayBeFile)];
      // Before, since the call may move a file or stream it; after, since it may have made one.
      known.refresh();
      const readsSecrets =
        known.learnFrom(named) &&
        intent.action !== "write" &&
        (!script || known.learnFrom(filesMentioned(await readingPartsOf(script), call, mayBeFile)));
      const result = await run();
      known.refresh();
      known.learnFrom([...named, ...filesMentioned(result.output, call, mayHoldSecrets)]);
      // The result is masked once more when it is recorded. A page's samples are nobody's secrets.
      if (intent.action !== "network") known.learnFromOutput(result.output.slice(0, MAX_SEARCHED));
      await sortOut(turn);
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

    sessionForked(sourceId, forkId) {
      const commit = starts.get([sourceId]);
      if (commit !== undefined) starts.put([forkId], commit);
    },

    sessionDeleted: (sessionId) => starts.remove([sessionId]),
  };
}
