// How clients list, read and stop tasks of any type, and run a command of the user's own.
import { type Environment, OrcaError, type TaskView, isFinished } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { newId } from "../../../base/ids.ts";
import { noPagers, onPty, withoutKeys } from "../../../commands/environment.ts";
import { JOB_VARIABLE } from "../../../commands/host-protocol.ts";
import { scriptLaunch } from "../../../commands/shell.ts";
import { secretsAt } from "../../../commands/secrets-at.ts";
import { type Task, infoOf } from "../../../scheduler/tasks.ts";
import type { MethodHandlers } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { type Command, PTY_SIZE, finalExitCodeOf } from "./command.ts";
import { type Commands, recordOf } from "./commands.ts";
import { isUnder } from "./access.ts";
import { descriptionOf } from "./report.ts";

const MAX_FINISHED_LISTED = 50;
const MAX_READ_BYTES = 128 * 1024;
const MAX_WAIT_MS = 30_000;

function viewOf(task: Task): TaskView {
  const record = task.type === "command" ? recordOf(task) : undefined;
  return {
    ...infoOf(task),
    hasPty: record?.origin.hasPty ?? task.type === "terminal",
    exitCode: record && finalExitCodeOf(record),
  };
}

export function taskMethods(
  commands: Commands,
  { tasks, home }: Runtime,
  sessions: Sessions,
): MethodHandlers {
  function secretsOf({ origin: { sessionId, workspace } }: Command, offered: Environment) {
    const own = sessions.exists(sessionId) ? sessions.get(sessionId).env : undefined;
    return secretsAt(home, workspace, own ?? offered);
  }

  return {
    "task/list"({ sessionId }) {
      if (sessionId === undefined) return { tasks: tasks.unfinished().map(viewOf) };
      const { id } = sessions.get(sessionId);
      const open = tasks.unfinished().filter((task) => isUnder(sessions, task.sessionId, id));
      const latest = tasks.ofSession(id, MAX_FINISHED_LISTED);
      return { tasks: [...open, ...latest.filter(({ status }) => isFinished(status))].map(viewOf) };
    },

    async "task/read"({ taskId, cursor, after = -1, env }, peer) {
      const job = commands.find(taskId)?.job;
      await job?.until(() => job.hasExited || job.state.bytes > after, {
        signal: peer.closed,
        ms: MAX_WAIT_MS,
      });
      const offered = await peer.environment(env);
      const task = tasks.require(taskId);
      const command = commands.find(taskId);
      if (!command)
        return { task: viewOf(task), output: tasks.reportOf(task), cursor: 0, printed: 0 };
      const output = command.text(secretsOf(command, offered));
      const page =
        cursor === undefined
          ? output.excerpt(0, MAX_READ_BYTES, (at) => ` They start at cursor ${at}.`)
          : output.page(cursor, MAX_READ_BYTES);
      return {
        task: viewOf(task),
        output: page.text,
        cursor: page.cursor,
        printed: command.job.state.bytes,
      };
    },

    async "task/stop"({ taskId }) {
      await tasks.cancel(taskId, turnMessages.userStoppedIt());
      return { task: viewOf(tasks.require(taskId)) };
    },

    async "shell/run"({ sessionId, command: script, env: offered }, peer) {
      if (!script.trim()) throw new OrcaError(hostMessages.emptyCommand());
      const session = await sessions.withEnvironment(sessionId, () => peer.environment(offered));
      const scope = session.scope();
      const { cwd, workspace } = scope;
      const id = newId("task");
      const env = { ...onPty(withoutKeys(scope)), ...noPagers, [JOB_VARIABLE]: id };
      await commands.start(
        { ...scriptLaunch(script, env), id, cwd, terminal: PTY_SIZE },
        {
          startedBy: "user",
          sessionId: session.id,
          // No turn owns it, and it still ends when its session is stopped.
          ownerId: session.id,
          description: descriptionOf(script, scope.secrets),
          cwd,
          workspace,
          hasPty: true,
        },
      );
      return { taskId: id };
    },
  };
}
