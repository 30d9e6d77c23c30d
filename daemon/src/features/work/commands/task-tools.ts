// The tools by which the model follows its background work: commands, subagents and workflows.
import Type from "typebox";
import { ErrorCode, isFinished } from "#protocol";
import { count, oneOf, optional, text } from "#protocol/wire/schema";
import { abortable } from "../../../base/async.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { type Task, type Tasks, headingOf } from "../../../scheduler/tasks.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { type Tool, defineTool, howToCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { Commands } from "./commands.ts";
import { withWaitLimit } from "./wait-limit.ts";
import { mayAccess, isUnder } from "./access.ts";
import { readOutputTool } from "./read-output.ts";
import { MAX_OUTPUT_BYTES, excerptOfReport, lines, takeNews } from "./report.ts";
import { sendInputTool } from "./send-input.ts";

const DEFAULT_WAIT_MS = 5 * 60_000;
const MAX_AWAITED = 32;
const MAX_LISTED = 50;
const MAX_SUGGESTED = 5;
const MAX_LAST_WORDS_BYTES = 2000;

/** For tools that change nothing when they run twice. */
const repeatable = (tool: Tool): Tool => ({ ...tool, resume: (call) => tool.run(call) });

export function taskTools(commands: Commands, tasks: Tasks, sessions: Sessions): Tool[] {
  function taskOf(id: string, turn: Turn): Task {
    const task = tasks.get(id);
    if (task && mayAccess(sessions, task, turn)) return task;
    const running = tasks.unfinished().filter((each) => mayAccess(sessions, each, turn));
    const named = running.slice(0, MAX_SUGGESTED).map((each) => each.id);
    throw new ToolError(
      `You have no task "${id}". Running now: ${named.join(", ") || "none"}. ${howToCall("task_list")} shows all.`,
      ErrorCode.notFound,
    );
  }

  const commandsAmong = (ids: string[]) => ids.flatMap((id) => commands.find(id) ?? []);

  /** A task's status, and its new output. */
  function accountOf(id: string, turn: Turn, maxBytes: number): string {
    const task = tasks.require(id);
    const command = commands.find(id);
    const news = command
      ? lines(takeNews(command, turn.secrets, maxBytes).text, `[${command.statusText}]`)
      : excerptOfReport(id, turn.secrets.mask(tasks.reportOf(task)), maxBytes);
    return lines(headingOf(task), news);
  }

  const wait = defineTool({
    name: "task_wait",
    description: "Wait until all (or any) of these tasks have ended, and get what is new of each.",
    parameters: Type.Object({
      task_ids: Type.Array(text(), { minItems: 1, maxItems: MAX_AWAITED }),
      condition: optional(oneOf("any", "all")),
      wait_ms: optional(count()),
    }),
    listed: true,
    waits: true,
    intent: ({ task_ids: ids }) => ({ action: "read", target: ids.join(", ") }),
    run({ args: { task_ids: given, condition, wait_ms: ms = DEFAULT_WAIT_MS }, turn }) {
      const ids = [...new Set(given)].map((id) => taskOf(id, turn).id);
      return commands.watching(commandsAmong(ids), async () => {
        const ends = ids.map((id) => tasks.ended(id));
        const met = condition === "any" ? Promise.race(ends) : Promise.all(ends);
        await withWaitLimit(turn, ms, (signal) => abortable<unknown>(met, signal).catch(() => {}));
        turn.signal.throwIfAborted();
        const share = Math.floor(MAX_OUTPUT_BYTES / ids.length);
        return { output: ids.map((id) => accountOf(id, turn, share)).join("\n\n") };
      });
    },
  });

  const stop = defineTool({
    name: "task_stop",
    description: "Stop a task and all that it started.",
    parameters: Type.Object({ task_id: text() }),
    listed: true,
    intent({ task_id: id }, turn) {
      // Ending its own work needs no approval. Another session may be using a workspace's server.
      return {
        action: isUnder(sessions, taskOf(id, turn).sessionId, turn.sessionId) ? "read" : "write",
        target: id,
      };
    },
    run: ({ args: { task_id: id }, turn }) =>
      commands.watching(commandsAmong([id]), async () => {
        await tasks.cancel(id, "You stopped it.");
        return { output: accountOf(id, turn, MAX_LAST_WORDS_BYTES) };
      }),
  });

  const list = defineTool({
    name: "task_list",
    description: "List your background commands, subagents and workflows, running ones first.",
    parameters: Type.Object({}),
    concurrent: true,
    intent: () => ({ action: "read", target: "" }),
    run({ turn }) {
      const past = tasks.ofSession(turn.sessionId, 4 * MAX_LISTED);
      const rows = [...tasks.unfinished(), ...past.filter(({ status }) => isFinished(status))]
        .filter((task) => mayAccess(sessions, task, turn))
        .slice(0, MAX_LISTED)
        .map(({ id, type, status, description }) => `${id} ${type}, ${status}: ${description}`);
      return Promise.resolve({ output: rows.join("\n") || "There are no tasks." });
    },
  });

  const sendInput = sendInputTool(commands, taskOf);
  const readOutput = readOutputTool(commands, tasks, taskOf);
  return [repeatable(readOutput), sendInput, ...[wait, stop, list].map(repeatable)];
}
