// What the model believes each file to hold. It is in the journal, so it outlives a restart.
import { basename, resolve } from "node:path";
import { type Payload, isRewound } from "#protocol";
import { decodeText } from "../../../base/text.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Turn } from "../../../turn/turn.ts";
import { digestOf } from "../../../workspace/file.ts";

/** Lines from `from` up to `to`, which is left out. Without either, that end of the file. */
export type Part = Pick<Payload<"file.seen">, "from" | "to">;

export const NO_LINES: Part = { from: 1, to: 1 };

/** What the model has seen of a file: this content, some of it, an earlier one, or none. */
export type View = "current" | "partial" | "stale" | "none";

/** Parts in order, of which no two touch. */
type Seen = { digest: string; parts: Required<Part>[] };

function joined(parts: Seen["parts"], { from = 1, to = Infinity }: Part): Seen["parts"] {
  const touching = parts.filter((part) => part.to >= from && part.from <= to);
  const whole = {
    from: Math.min(from, touching[0]?.from ?? from),
    to: Math.max(to, touching.at(-1)?.to ?? to),
  };
  return [
    ...parts.filter((part) => part.to < from),
    whole,
    ...parts.filter((part) => part.from > to),
  ];
}

const seenFiles = defineProjection<Map<string, Seen>>({
  initial: () => new Map(),
  apply(files, { type, payload }) {
    if (type !== "file.seen") return;
    const { path, digest } = payload;
    const earlier = files.get(path);
    const parts = earlier?.digest === digest ? earlier.parts : [];
    files.set(path, { digest, parts: joined(parts, payload) });
  },
});

/** Infinity if the model has seen every line of what it last saw. */
export function firstUnseenLine({ journal }: Turn, path: string): number {
  const [first] = journal.project(seenFiles).get(path)?.parts ?? [];
  return first && first.from <= 1 ? Math.max(1, first.to) : 1;
}

export function viewOf(turn: Turn, path: string, digest: string): View {
  const seen = turn.journal.project(seenFiles).get(path);
  if (seen?.digest !== digest) return seen ? "stale" : "none";
  return firstUnseenLine(turn, path) === Infinity ? "current" : "partial";
}

export function markSeen(turn: Turn, path: string, digest: string, part?: Part): void {
  if (viewOf(turn, path, digest) !== "current")
    turn.journal.append("file.seen", { path, digest, ...part });
}

const plainly = (text: string) => text.replaceAll("\r\n", "\n").trim();

/**
 * Whether the session's own commands printed all of this content, or created the file and nobody
 * else has changed it since. It reads the whole journal, so it is for when `viewOf` says no.
 */
export async function isKnownFromCommands(
  turn: Turn,
  path: string,
  bytes: Buffer,
): Promise<boolean> {
  const content = plainly(decodeText(bytes));
  /** By the id of each of its calls, which a subagent's are not: the command, if it ran one. */
  const calls = new Map<string, string | undefined>();
  let ownDigest: string | undefined;
  let wasPrinted = false;
  await turn.journal.scan(({ seq, type, payload }) => {
    if (wasPrinted || isRewound(turn.journal.state, seq)) return;
    if (type === "tool.call.requested") {
      calls.set(payload.id, payload.action === "shell" ? payload.target : undefined);
    } else if (type === "tool.call.completed") {
      const namesIt = calls.get(payload.id)?.includes(basename(path));
      if (namesIt && plainly(payload.output).includes(content)) wasPrinted = true;
    } else if (type === "changes.recorded" && calls.has(payload.callId) && !payload.shared) {
      const { edits, callId } = payload;
      const edit = edits.find((each) => resolve(turn.workspace, each.path) === path);
      if (!edit) return;
      const wasMoved = edits.some(({ before }) => before?.digest === edit.after?.digest && before);
      const isOwn = edit.before
        ? edit.before.digest === ownDigest
        : calls.get(callId) !== undefined && !wasMoved;
      ownDigest = isOwn ? edit.after?.digest : undefined;
    }
  });
  return wasPrinted || ownDigest === digestOf(bytes);
}
