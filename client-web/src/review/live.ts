// What the strip and the panel both follow: the changes, and the comments on them.
import { useLayoutEffect, useState } from "preact/hooks";
import { type DiffScope, type FileDiff, readDiff } from "#protocol/core";
import { type Context, useRequest, useSession, useSessionEvent } from "../app/index.ts";
import type { Comment } from "./comments.ts";

/** A file that was only moved is one, under its new name. */
function withMovesJoined(files: FileDiff[]): FileDiff[] {
  const oldNames = new Set(files.map(({ movedFrom }) => movedFrom));
  return files
    .filter(({ path, status }) => status !== "deleted" || !oldNames.has(path))
    .map((file) => (file.movedFrom ? { ...file, added: 0, hunks: [], omitted: undefined } : file));
}

export function useChanges(of: DiffScope, countsOnly = false) {
  const context = useSession();
  const request = useRequest(async () => {
    const diff = await readDiff(context, { of, countsOnly });
    const files = withMovesJoined(diff.files);
    const sum = (side: "added" | "removed") => files.reduce((all, file) => all + file[side], 0);
    return {
      ...diff,
      files,
      /** With the old names of moved files. */
      listed: diff.files,
      count: new Set(files.map(({ path }) => path)).size,
      stat: { added: sum("added"), removed: sum("removed") },
    };
  }, [context.sessionId, of]);
  // One request at a time, however fast the agent changes files.
  const [isStale, setStale] = useState(false);
  useSessionEvent(
    ["changes.recorded", "changes.confirmed", "changes.restored", "changes.kept"],
    () => setStale(true),
  );
  useLayoutEffect(() => {
    if (!isStale || request.isLoading) return;
    setStale(false);
    request.reload();
  }, [isStale, request.isLoading]);
  return request;
}

export type Changes = NonNullable<ReturnType<typeof useChanges>["value"]>;

/** Undefined while there are none, so that nothing stays in the browser's storage. */
export const commentsOf = ({ app, sessionId }: Context) =>
  app.saved<Comment[] | undefined>(`comments.${sessionId}`, undefined);
