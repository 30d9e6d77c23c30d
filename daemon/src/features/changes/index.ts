// Records what calls change, and lets the user review it and take it back.
import { isPlainlyReadOnly } from "../../policy/shell/read-only.ts";
import { parseScript } from "../../policy/shell/script.ts";
import type { Feature } from "../../session/feature.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { Sessions } from "../../session/sessions.ts";
import type { Turn } from "../../turn/turn.ts";
import type { Space } from "../storage/spaces.ts";
import { Blobs, snapshotsFolderOf } from "./blobs.ts";
import { changeMethods } from "./methods.ts";
import { refusingOldPlace } from "./moved.ts";
import { Recorder, mirrorsFolderOf } from "./recorder.ts";

/** How long a model has been thinking when the first snapshot begins, unless a command needs it sooner. */
const PREPARE_AFTER_MS = 300;

/** Records what a command changes that no tool call started. `taskId` is the command's. */
export type RecordCommand = <Value>(
  turn: Turn,
  taskId: string,
  run: () => Promise<Value>,
) => Promise<Value>;

interface Changes extends Feature {
  spaces: Space[];
  recordCommand: RecordCommand;
}

export function changes(runtime: Runtime, sessions: Sessions): Changes {
  const recorder = new Recorder(runtime, sessions);
  const blobsOf = (sessionId: string) => new Blobs(runtime.home, sessionId);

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
    recordCommand: (turn, taskId, run) =>
      isRecorded(turn, turn.journal.state.settings.mode)
        ? recorder.aroundCommand({ id: taskId, turn, taskId }, run)
        : run(),
    methods: refusingOldPlace(changeMethods(sessions, recorder, runtime.home), sessions),
    start: () => recorder.recover(),

    aroundRequest(turn, route, send) {
      const { turn: progress, settings } = turn.journal.state;
      if (progress?.requests !== 0 || settings.bare || !isRecorded(turn, settings.mode))
        return send(route);
      const timer = setTimeout(() => recorder.prepare(turn), PREPARE_AFTER_MS);
      return send(route).finally(() => clearTimeout(timer));
    },

    async anticipateTool({ intent: { command }, turn }, mode) {
      // The parser keeps its latest result.
      if (command && isRecorded(turn, mode)) await parseScript(command.script);
    },

    async aroundTool(call, run) {
      const { action, paths, command } = call.intent;
      if ((action !== "write" && action !== "shell") || !isRecorded(call.turn, call.mode))
        return run();
      if (action === "write" && paths?.length) return recorder.aroundWrite(call, paths, run);
      if (command && (await isPlainlyReadOnly(command.script))) return run();
      return recorder.aroundCommand(call, run, ({ status }) => status === "running");
    },

    sessionForked: (sourceId, forkId) => blobsOf(sourceId).shareWith(blobsOf(forkId)),
    sessionDeleted: (sessionId) => blobsOf(sessionId).removeAll(),
  };
}
