// Records what calls change, and lets the user review it and take it back.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isPlainlyReadOnly } from "../../policy/shell/read-only.ts";
import type { Feature } from "../../session/feature.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { Sessions } from "../../session/sessions.ts";
import type { Turn } from "../../turn/turn.ts";
import type { Space } from "../storage/spaces.ts";
import { snapshotsFolderOf } from "./ledger.ts";
import { changeMethods } from "./methods.ts";
import { Recorder, mirrorsFolderOf } from "./recorder.ts";

/** How long a model has been thinking when the first snapshot begins, unless a command needs it sooner. */
const PREPARE_AFTER_MS = 300;

export function changes(runtime: Runtime, sessions: Sessions): Feature & { spaces: Space[] } {
  const recorder = new Recorder(runtime, sessions);

  /** Plan mode changes nothing, and a subagent's worktree is reviewed as a branch. */
  const isRecorded = ({ sessionId, workspace }: Turn, mode: string) =>
    mode !== "plan" && workspace === sessions.get(sessionId).root.state.workspace;

  const spaces: Space[] = [
    {
      kind: "snapshots",
      description: "Versions of changed files, which diff and undo need",
      folder: snapshotsFolderOf(runtime.home),
      depth: 2,
      isNeeded: ({ names: [sessionId], usedAt }) =>
        sessions
          .inMemory()
          .some(
            ({ id, state }) => id === sessionId && state.turn && state.turn.startedAt <= usedAt,
          ),
    },
    {
      kind: "mirrors",
      description: "Copies of workspaces, to see what commands change. Made again when needed",
      folder: mirrorsFolderOf(runtime.home),
      depth: 1,
      isNeeded: ({ names: [name = ""] }) => recorder.isMirrorInUse(name),
    },
  ];

  return {
    spaces,
    methods: changeMethods(sessions, recorder, runtime.home),
    start: () => recorder.recover(),

    aroundRequest(turn, route, send) {
      const { turn: progress, settings } = turn.journal.state;
      if (progress?.requests !== 0 || settings.bare || !isRecorded(turn, settings.mode))
        return send(route);
      const timer = setTimeout(() => recorder.prepare(turn), PREPARE_AFTER_MS);
      return send(route).finally(() => clearTimeout(timer));
    },

    async aroundTool(call, run) {
      const { action, paths, command } = call.intent;
      if ((action !== "write" && action !== "shell") || !isRecorded(call.turn, call.mode))
        return run();
      if (action === "write" && paths?.length) return recorder.aroundWrite(call, paths, run);
      if (command && (await isPlainlyReadOnly(command.script))) return run();
      return recorder.aroundCommand(call, run);
    },

    sessionDeleted: (sessionId) =>
      rm(join(snapshotsFolderOf(runtime.home), sessionId), { recursive: true, force: true }),
  };
}
