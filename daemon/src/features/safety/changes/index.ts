// Records what calls change, and lets the user review it and take it back.
import type { Environment, Mode } from "#protocol";
import { storageMessages } from "#protocol/messages/daemon/storage";
import type { Children } from "../../../base/children.ts";
import type { Removal } from "../../../policy/findings.ts";
import type { Intent } from "../../../policy/intent.ts";
import { isPlainlyReadOnly } from "../../../policy/shell/read-only.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { RunningCall, ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { Space } from "../../service/storage/spaces.ts";
import { Blobs, snapshotsFolderOf } from "./blobs.ts";
import { isRecoverable } from "./recoverable.ts";
import { Git } from "./git/run.ts";
import { Intents } from "./intents.ts";
import { ledgerOf } from "./ledger.ts";
import { changeMethods } from "./methods.ts";
import { refusingOldPlace } from "./moved.ts";
import { Recorder } from "./recorder.ts";
import { mirrorsFolderOf } from "./trackers.ts";
import type { Guard } from "./unsaved.ts";

/** How long a model has been thinking when the first snapshot begins, unless a command needs it sooner. */
const PREPARE_AFTER_MS = 50;

/** Records what a command changes that no tool call started. `taskId` is the command's. */
export type RecordCommand = <Value>(
  turn: Turn,
  taskId: string,
  run: () => Promise<Value>,
) => Promise<Value>;

interface Changes extends Feature {
  spaces: Space[];
  recordCommand: RecordCommand;
  /** Whether undo covers all that these remove, and none of it is the user's own uncommitted work. */
  areRecoverable: (turn: Turn, removals: Removal[]) => Promise<boolean>;
}

interface Services {
  children: Children;
  /** The daemon's own, for when no session's is at hand. */
  env: Environment;
  sandboxes: {
    freeze(turn: Turn, mode: Mode, paths: string[]): Promise<boolean>;
    isReleased(intent: Intent): boolean;
  };
}

export function changes(
  runtime: Runtime,
  sessions: Sessions,
  { children, env, sandboxes }: Services,
): Changes {
  const recorder = new Recorder(runtime, sessions, { children, env });
  const { trackers } = recorder;
  const intents = new Intents(runtime);
  const blobsOf = (sessionId: string) => new Blobs(runtime.home, sessionId);

  /** A subagent's own worktree is reviewed as a branch. */
  const isInRootsWorkspace = ({ sessionId, workspace }: Turn) =>
    workspace === sessions.get(sessionId).root.state.workspace;

  const freezerFor = (turn: Turn, mode: Mode) =>
    mode === "full-auto" ? undefined : (paths: string[]) => sandboxes.freeze(turn, mode, paths);

  function guardOf(call: RunningCall): Guard<ToolResult> {
    const { turn, mode, intent } = call;
    const statusOf = (result: ToolResult) => result;
    // The user has let it out of the sandbox, and so past its guards.
    if (mode === "full-auto" || sandboxes.isReleased(intent)) return { statusOf };
    return {
      statusOf,
      freeze: intent.action === "shell" || intent.command ? freezerFor(turn, mode) : undefined,
      async ask(unsaved) {
        const output = await call.authorise({ action: "write", target: intent.target, unsaved });
        return output === undefined ? undefined : { status: "denied", output };
      },
    };
  }

  const spaces: Space[] = [
    {
      kind: "snapshots",
      description: storageMessages.snapshots(),
      folder: snapshotsFolderOf(runtime.home),
      depth: 2,
      sparedByCapsMs: 24 * 3_600_000,
      isNeeded: ({ names: [sessionId], usedAt }) =>
        sessions
          .inMemory()
          .some(
            ({ id, state }) => id === sessionId && state.turn && state.turn.startedAt <= usedAt,
          ),
    },
    {
      kind: "mirrors",
      description: storageMessages.mirrors(),
      folder: mirrorsFolderOf(runtime.home),
      depth: 1,
      isNeeded: ({ names: [name = ""] }) => trackers.isMirrorInUse(name),
      holdsLinks: true,
    },
  ];

  return {
    spaces,
    recordCommand(turn, taskId, run) {
      const { mode } = turn.journal.state.settings;
      if (mode === "plan") return run();
      return recorder.aroundCommand({ id: taskId, turn, taskId }, run, {
        freeze: freezerFor(turn, mode),
      });
    },

    async areRecoverable(turn, removals) {
      const tracker = isInRootsWorkspace(turn) && trackers.forTurn(turn);
      if (!tracker || tracker.area.isHome) return false;
      const { id, journal } = sessions.get(turn.sessionId).root;
      try {
        await tracker.open();
        const evidence = {
          scope: turn,
          children,
          mirror: tracker.mirror,
          ledger: ledgerOf(journal),
          blobs: blobsOf(id),
        };
        for (const removal of removals) if (!(await isRecoverable(removal, evidence))) return false;
        return true;
      } catch {
        // What cannot be shown to be safe asks.
        return false;
      }
    },

    methods: refusingOldPlace(
      changeMethods(sessions, trackers, runtime.home, {
        gitFor: (session) => new Git(children, session.env ?? env, session.state.workspace),
        intents,
      }),
      sessions,
    ),

    async start() {
      await intents.recover();
      await recorder.recover();
    },

    async aroundRequest(turn, route, send) {
      const { turn: progress, settings } = turn.journal.state;
      const mayWrite = !settings.bare && settings.mode !== "plan" && isInRootsWorkspace(turn);
      if (progress?.requests !== 0 || !mayWrite) return send(route);
      const timer = setTimeout(() => recorder.prepare(turn), PREPARE_AFTER_MS);
      const reply = await send(route).finally(() => clearTimeout(timer));
      // Git can look at the files while the command is being judged.
      if (reply.toolCalls.some(({ functionName }) => functionName === "bash"))
        recorder.prepare(turn);
      return reply;
    },

    async aroundTool(call, run) {
      const { action, paths, command } = call.intent;
      if ((action !== "write" && action !== "shell") || call.mode === "plan") return run();
      if (action === "write" && paths?.length)
        return isInRootsWorkspace(call.turn)
          ? recorder.aroundWrite(call, paths, run, guardOf(call))
          : run();
      if (command && (await isPlainlyReadOnly(command.script))) return run();
      return recorder.aroundCommand(call, run, guardOf(call));
    },

    sessionForked: (sourceId, forkId) => blobsOf(sourceId).shareWith(blobsOf(forkId)),
    sessionDeleted: (sessionId) => blobsOf(sessionId).removeAll(),
  };
}
