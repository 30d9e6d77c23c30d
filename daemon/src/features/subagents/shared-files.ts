// Subagents that share a folder must not overwrite each other. An edit splices, and write_file refuses
// a file that changed after it was read. That leaves a file that the writer has never seen.
import { oneAtATime } from "../../base/async.ts";
import type { Store } from "../../store/store.ts";
import type { ToolCall, ToolResult } from "../../tools/tool.ts";
import { digestOf } from "../../workspace/file.ts";

export class SharedFiles {
  /** By root session, root task and file: the subagent that last wrote it. */
  private readonly writers;

  constructor(store: Store) {
    this.writers = store.table<string>("subagent-writes");
  }

  guard(
    { tool, intent: { action, paths: [path] = [], target }, turn }: ToolCall,
    rootId: string,
    scope: string,
    run: () => Promise<ToolResult>,
  ): Promise<ToolResult> {
    if (action !== "write" || !path) return run();
    const key = [rootId, scope, digestOf(path)];
    const hasSeenIt = () =>
      [...turn.journal.conversationEvents()].some(
        ({ type, payload }) => type === "file.seen" && payload.path === path,
      );
    return oneAtATime(key.join(), async () => {
      const writer = this.writers.get(key) ?? turn.sessionId;
      if (tool.name === "write_file" && writer !== turn.sessionId && !hasSeenIt()) {
        const output = `Another subagent has just written ${target}, so it was not overwritten. Read it, and keep that work.`;
        return { status: "failed", output };
      }
      const result = await run();
      if (result.diff) this.writers.put(key, turn.sessionId);
      return result;
    });
  }

  forget(rootId: string): void {
    this.writers.removeAll([rootId]);
  }
}
