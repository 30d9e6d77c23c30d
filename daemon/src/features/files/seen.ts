// What the model believes each file to hold. It is in the journal, so it outlives a restart.
import type { Projection } from "../../journal/journal.ts";
import type { Turn } from "../../turn/turn.ts";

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
