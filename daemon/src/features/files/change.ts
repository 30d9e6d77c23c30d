// The steps that `edit` and `write_file` share: read, work out the new bytes, write them whole.
import { access, constants, readFile } from "node:fs/promises";
import { OrcaError } from "#protocol";
import { otherUmaskOf } from "#protocol/umask";
import { type MaybePromise, oneAtATime } from "../../base/async.ts";
import { createFile, replaceFile } from "../../base/replace-file.ts";
import { cutMiddle } from "../../base/text.ts";
import { MASK, holdsMask } from "../../policy/secrets.ts";
import type { ToolCall, ToolResult } from "../../tools/tool.ts";
import { diffOf } from "../../workspace/diff.ts";
import {
  MAX_EDITABLE_BYTES,
  digestOf,
  requireRegularFile,
  statIfAny,
} from "../../workspace/file.ts";
import { authorisedPath } from "./paths.ts";
import { markSeen, seenDigest } from "./seen.ts";

const MAX_DIFF_BYTES = 200_000;

export interface Target {
  path: string;
  name: string;
  /** Undefined when there is no such file. */
  bytes: Buffer | undefined;
  /** Whether it has changed since the model last saw it. */
  isStale: boolean;
}

/** Works out a call's effect, or throws the reason that it cannot be done. */
type Plan<Args> = (
  call: ToolCall<Args>,
  target: Target,
) => MaybePromise<{ bytes: Buffer; summary: string }>;

export function refuseMasks(text: string): void {
  if (!holdsMask(text)) return;
  throw new OrcaError(
    `Nothing was written: ${MASK} stands for a secret that you cannot see, and must not replace it in a file. Use edit on the text around it.`,
  );
}

async function readTarget(call: ToolCall): Promise<Target> {
  const path = authorisedPath(call);
  const name = call.intent.target;
  const stats = await statIfAny(path);
  if (!stats) return { path, name, bytes: undefined, isStale: false };
  requireRegularFile(name, stats);
  if (stats.size > MAX_EDITABLE_BYTES) {
    throw new OrcaError(
      `${name} has ${stats.size} bytes, and this tool changes files of up to 16 MiB.`,
    );
  }
  // A rename would succeed whatever the file's own mode says.
  await access(path, constants.W_OK).catch(() => {
    throw new OrcaError(`${name} is read-only.`);
  });
  call.turn.secrets.learnFrom([path]);
  const bytes = await readFile(path);
  const seen = seenDigest(call.turn, path);
  return { path, name, bytes, isStale: seen !== undefined && seen !== digestOf(bytes) };
}

const shownDiff = ({ turn }: ToolCall, { name, bytes }: Target, after: Buffer) =>
  cutMiddle(turn.secrets.mask(diffOf(name, bytes, after)), MAX_DIFF_BYTES);

/** The `preview` and `run` of a tool that changes one file. */
export const changesFile = <Args>(plan: Plan<Args>) => ({
  async preview(call: ToolCall<Args>): Promise<string> {
    const target = await readTarget(call);
    const { bytes } = await plan(call, target);
    // The user approves a change to this content, and not to what is saved while they think.
    if (!target.isStale) markSeen(call.turn, target.path, digestOf(target.bytes ?? ""));
    return shownDiff(call, target, bytes);
  },

  run: (call: ToolCall<Args>): Promise<ToolResult> =>
    oneAtATime(authorisedPath(call), async () => {
      call.turn.signal.throwIfAborted();
      const target = await readTarget(call);
      const { bytes, summary } = await plan(call, target);
      const isChanged = !target.bytes?.equals(bytes);
      const umask = otherUmaskOf(call.turn.env);
      if (!target.bytes && umask !== undefined) await createFile(target.path, bytes, umask);
      else if (isChanged) await replaceFile(target.path, bytes);
      // An edit does not show the model the rest of the file, so a stale view stays stale.
      if (!target.isStale) markSeen(call.turn, target.path, digestOf(bytes));
      if (!isChanged) return { output: `${target.name} already has this content.` };
      return { output: summary, diff: shownDiff(call, target, bytes) };
    }),
});
