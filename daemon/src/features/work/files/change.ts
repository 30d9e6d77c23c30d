// The steps that the editing tools share: read, work out the new bytes, write them, check them.
import { access, constants, readFile } from "node:fs/promises";
import { fileMessages } from "#protocol/messages/daemon/files";
import { otherUmaskOf } from "#protocol/node/umask";
import { oneAtATime } from "../../../base/async.ts";
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import { cutMiddle } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { MASK, holdsMask } from "../../../policy/secrets.ts";
import type { ToolCall, ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { diffJob, syntaxJob } from "../../../workspace/edit-jobs.ts";
import {
  MAX_EDITABLE_BYTES,
  digestOf,
  requireRegularFile,
  statIfAny,
} from "../../../workspace/file.ts";
import { writeAll } from "../../../workspace/write-all.ts";
import { nameOf } from "./paths.ts";
import { NO_LINES, type View, markSeen, viewOf } from "./seen.ts";

const MAX_DIFF_BYTES = 200_000;

export interface Target {
  path: string;
  name: string;
  /** Undefined when there is no such file. */
  bytes: Buffer | undefined;
  mode?: number;
  view: View;
}

export interface Change {
  target: Target;
  /** Undefined deletes the file. */
  bytes: Buffer | undefined;
  /** Whether the model knows all of `bytes`. An edit does not show it the rest of a file. */
  isKnown: boolean;
  movedFrom?: Target;
}

/** Works out a call's effect, or throws the reason that it cannot be done. */
type Plan<Args> = (call: ToolCall<Args>) => Promise<{ changes: Change[]; summary: string }>;

export function refuseMasks(text: string): void {
  if (!holdsMask(text)) return;
  throw new ToolError(
    `Nothing was written: ${MASK} stands for a secret that you cannot see, and must not replace it in a file. Use edit on the text around it.`,
  );
}

export async function readTarget(turn: Turn, path: string): Promise<Target> {
  const name = nameOf(turn, path);
  const stats = await statIfAny(path);
  if (!stats) return { path, name, bytes: undefined, view: "current" };
  if (stats.isDirectory())
    throw new ToolError(`${name} is a folder, not a file. Name a file in it.`);
  requireRegularFile(name, stats);
  if (stats.size > MAX_EDITABLE_BYTES) {
    throw new ToolError(
      `${name} has ${stats.size} bytes, and this tool changes files of up to 16 MiB. Use a command.`,
    );
  }
  // A rename would succeed whatever the file's own mode says.
  await access(path, constants.W_OK).catch(() => {
    throw new ToolError(`${name} is read-only. If it is meant to change, use chmod first.`);
  });
  turn.secrets.learnFrom([path]);
  const bytes = await readFile(path);
  return { path, name, bytes, mode: stats.mode, view: viewOf(turn, path, digestOf(bytes)) };
}

const isReal = ({ target, bytes }: Change) =>
  bytes && target.bytes ? !bytes.equals(target.bytes) : bytes !== target.bytes;

async function shownDiff(turn: Turn, changes: Change[]): Promise<string> {
  // A move is one entry, unless it overwrites a file, whose loss must show.
  const moved = new Set(changes.map(({ target, movedFrom }) => !target.bytes && movedFrom));
  const diffs = [];
  for (const { target, bytes, movedFrom } of changes) {
    if (!bytes && moved.has(target)) continue;
    const from = (!target.bytes && movedFrom) || target;
    diffs.push(await diffJob(from.name, from.bytes, bytes, target.name));
  }
  return cutMiddle(turn.secrets.mask(diffs.join("")), MAX_DIFF_BYTES);
}

async function syntaxWarnings(changes: Change[]): Promise<Phrase[]> {
  const warnings = [];
  for (const { target, bytes, movedFrom = target } of changes) {
    const error = bytes && (await syntaxJob(target.path, movedFrom.bytes, bytes));
    if (!error) continue;
    const values = { name: target.name, line: error.line };
    warnings.push(
      error.reason
        ? fileMessages.syntaxErrorBecause({ ...values, reason: error.reason })
        : fileMessages.syntaxError(values),
    );
  }
  return warnings;
}

/** In one order, so that two calls never wait for each other. */
const holding = <Value>(paths: string[], work: () => Promise<Value>): Promise<Value> =>
  paths.toSorted().reduce((inner, path) => () => oneAtATime(path, inner), work)();

/** The `preview` and `run` of a tool that changes the files of its intent. */
export const changesFiles = <Args>(plan: Plan<Args>) => ({
  preview: async (call: ToolCall<Args>): Promise<string> =>
    shownDiff(call.turn, (await plan(call)).changes),

  run: (call: ToolCall<Args>): Promise<ToolResult> =>
    holding(call.intent.paths ?? [], async () => {
      const { turn, intent } = call;
      turn.signal.throwIfAborted();
      const { changes: all, summary } = await plan(call);
      const changes = all.filter(isReal);
      const writes = changes.map(({ target: { path, name, bytes: before }, bytes, movedFrom }) => {
        return { path, name, before, after: bytes, mode: before ? undefined : movedFrom?.mode };
      });
      await writeAll(writes, otherUmaskOf(turn.env));
      for (const { target, bytes, isKnown } of all) {
        // The model's own change must not pass for someone else's, though it may move every line.
        if (bytes && (isKnown || target.view === "partial"))
          markSeen(turn, target.path, digestOf(bytes), isKnown ? undefined : NO_LINES);
      }
      if (changes.length === 0) return { output: `${intent.target} already has this content.` };
      const warnings = await syntaxWarnings(changes);
      const advice = warnings.map(
        (each) => `${englishOf(each)} The change was made: look there, and fix it.`,
      );
      return {
        output: [summary, ...advice].join("\n"),
        diff: await shownDiff(turn, changes),
        ...(warnings.length > 0 && { warnings }),
      };
    }),
});
