import { useLayoutEffect, useState } from "preact/hooks";
import { oneLine } from "#protocol/core";
import { useSession } from "../app/index.ts";

/** What a running subagent did last. */
export function useActivity(taskId: string | undefined): string {
  const { session } = useSession();
  const read = () => oneLine(session.agents.running.get(taskId ?? "")?.activity ?? "", 200);
  const [, setSeen] = useState(read);
  useLayoutEffect(
    () =>
      taskId
        ? session.onEvent(({ type }) => type.startsWith("subagent.") && setSeen(read()))
        : undefined,
    [session, taskId],
  );
  return read();
}
