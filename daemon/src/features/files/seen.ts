// What the model believes each file to hold. It is in the journal, so it outlives a restart.
import { basename, resolve } from "node:path";
import { decodeText } from "../../base/text.ts";
import type { Projection } from "../../journal/journal.ts";
import type { Turn } from "../../turn/turn.ts";
import { digestOf } from "../../workspace/file.ts";

const seenFiles: Projection<Map<string, string>> = {
  initial: () => new Map(),
  apply(digests, event) {
    if (event.type === "file.seen") digests.set(event.payload.path, event.payload.digest);
  },
};

export const seenDigest = ({ journal }: Turn, path: string): string | undefined =>
  journal.project(seenFiles).get(path);

export function markSeen(turn: Turn, path: string, digest: string): void {
  if (seenDigest(turn, path) !== digest) turn.journal.append("file.seen", { path, digest });
}

const plainly = (text: string) => text.replaceAll("\r\n", "\n").trim();

/**
 * Whether the session's own commands printed all of this content, or created the file and nobody
 * else has changed it since. It reads the whole journal, so it is for when `seenDigest` says no.
 */
export function isKnownFromCommands(turn: Turn, path: string, bytes: Buffer): boolean {
  const content = plainly(decodeText(bytes));
  /** By the id of each of its calls, which a subagent's are not: the command, if it ran one. */
  const calls = new Map<string, string | undefined>();
  let ownDigest: string | undefined;
  for (const { type, payload } of turn.journal.conversationEvents()) {
    if (type === "tool.call.requested") {
      calls.set(payload.id, payload.action === "shell" ? payload.target : undefined);
    } else if (type === "tool.call.completed") {
      const namesIt = calls.get(payload.id)?.includes(basename(path));
      if (namesIt && plainly(payload.output).includes(content)) return true;
    } else if (type === "changes.recorded" && calls.has(payload.callId) && !payload.shared) {
      const { edits, callId } = payload;
      const edit = edits.find((each) => resolve(turn.workspace, each.path) === path);
      if (!edit) continue;
      const wasMoved = edits.some(({ before }) => before?.digest === edit.after?.digest && before);
      const isOwn = edit.before
        ? edit.before.digest === ownDigest
        : calls.get(callId) !== undefined && !wasMoved;
      ownDigest = isOwn ? edit.after?.digest : undefined;
    }
  }
  return ownDigest === digestOf(bytes);
}
