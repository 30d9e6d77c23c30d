// Commands as the model and the user run them, and the tools that follow background work.
import type { Launcher } from "../../../commands/launcher.ts";
import { shellNameOf, shellOf } from "../../../commands/shell.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { bashTool, checkScript } from "./bash.ts";
import type { Commands } from "./commands.ts";
import { taskMethods } from "./methods.ts";
import { tellOfEnd } from "./notices.ts";
import { taskTools } from "./task-tools.ts";

const STILL_RUNNING = "running-commands";

const reminder = defineProjection<{ wasGiven: boolean }>({
  initial: () => ({ wasGiven: false }),
  apply(value, event) {
    if (event.type === "turn.started") value.wasGiven = false;
    if (event.type === "context.noted" && event.payload.source === STILL_RUNNING)
      value.wasGiven = true;
  },
});

export function commandsFeature(
  commands: Commands,
  launcher: Launcher,
  runtime: Runtime,
  sessions: Sessions,
): Feature {
  const { tasks, home } = runtime;
  const bash = bashTool(commands, launcher);
  const tools = [bash, ...taskTools(commands, tasks, sessions)];
  commands.onUntoldEnd.add((command) =>
    tellOfEnd(command, sessions.get(command.origin.sessionId), home),
  );
  return {
    tools: () => tools,
    methods: taskMethods(commands, runtime, sessions),
    start: () => commands.recover(),
    sessionDeleted: (id) => commands.removeOutputOf(id),

    systemPrompt({ env }) {
      const name = shellNameOf(shellOf(env));
      return name === "bash" ? undefined : `The bash tool runs its commands with ${name}.`;
    },

    aroundTurn: (turn, work) => commands.holdingNotices(turn.sessionId, work),

    aroundRequest(turn, route, send) {
      commands.tellHeld(turn.sessionId);
      return send(route);
    },

    async beforeTool({ tool, intent: { command }, turn }) {
      if (tool === bash && command) await checkScript(command, turn, launcher);
      return undefined;
    },

    onEvent(event, { id }) {
      if (event.type === "tool.call.completed") commands.callStored(id, event.payload.id);
    },

    beforeFinish({ id, sessionId, options, journal }) {
      commands.tellHeld(sessionId);
      if (!options.headless) return undefined;
      const running = tasks
        .unfinished()
        .filter(({ type, ownerId }) => type === "command" && ownerId === id)
        .filter((task) => commands.find(task.id)?.origin.startedBy === "model")
        .map((task) => `task_id: ${task.id}\n${task.description}`);
      if (running.length === 0 || journal.project(reminder).wasGiven) return undefined;
      const advice =
        "These commands are still running, and are stopped when you finish. " +
        "If you need their results, use task_wait. Otherwise give your final answer again, in full.";
      return { source: STILL_RUNNING, text: [advice, ...running].join("\n") };
    },
  };
}
