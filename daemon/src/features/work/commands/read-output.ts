import Type, { type Static } from "typebox";
import { count, flag, optional, text } from "#protocol/wire/schema";
import { type Task, type Tasks, headingOf } from "../../../scheduler/tasks.ts";
import { type Tool, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { Command } from "./command.ts";
import type { Commands } from "./commands.ts";
import { MAX_OUTPUT_BYTES, adviceOnCut, excerptOfReport, lines } from "./report.ts";
import { linesOf, searchLines } from "./search.ts";

const Parameters = Type.Object({
  task_id: text(),
  cursor: optional(count()),
  pattern: optional(text()),
  context: optional(count()),
  screen: optional(flag()),
});
type Args = Static<typeof Parameters>;

async function readCommand(command: Command, args: Args, turn: Turn): Promise<string> {
  const { id, job, origin, statusText } = command;
  const { cursor, pattern, screen } = args;
  const footer = lines(command.takeRefusals(turn.secrets), `[${statusText}]`, `task_id: ${id}`);
  const output = command.text(turn.secrets);
  command.isEndTold = job.state.isOver;
  if (pattern)
    return lines(await searchLines(output.lines(), { ...args, pattern }, turn.signal), footer);
  if (screen && origin.hasPty) {
    const { text: shown } = await job.screen();
    // The screen may show only the end of a private key, whose start is in the output.
    command.text(turn.secrets).excerpt(0, MAX_OUTPUT_BYTES);
    return lines(shown, footer);
  }
  const page =
    cursor === undefined
      ? output.excerpt(0, MAX_OUTPUT_BYTES, (at) => adviceOnCut(id, at))
      : output.page(cursor, MAX_OUTPUT_BYTES);
  const left = output.end - page.cursor;
  command.shownTo = Math.max(command.shownTo, page.cursor);
  const next = `cursor: ${page.cursor} (${left > 0 ? `${left} more bytes` : "the end"})`;
  return lines(page.text.replace(/\n$/, ""), footer, next);
}

export function readOutputTool(
  commands: Commands,
  tasks: Tasks,
  taskOf: (id: string, turn: Turn) => Task,
): Tool {
  return defineTool({
    name: "task_read_output",
    description:
      "Read a task's output: the lines that match a regex pattern (with context lines), a page from cursor on, " +
      "or else its head and tail. screen shows a pty as it looks now.",
    parameters: Parameters,
    listed: true,
    concurrent: true,
    intent: ({ task_id: id }) => ({ action: "read", target: id }),
    async run({ args, turn }) {
      const task = taskOf(args.task_id, turn);
      const command = commands.find(task.id);
      if (command) {
        const output = await commands.watching([command], () => readCommand(command, args, turn));
        const footer = `task_id: ${task.id}`;
        return { output, details: { kind: "command", taskId: task.id, footer } };
      }
      const { pattern } = args;
      const report = turn.secrets.mask(tasks.reportOf(task));
      const shown = pattern
        ? await searchLines(linesOf(report), { ...args, pattern }, turn.signal)
        : excerptOfReport(task.id, report, MAX_OUTPUT_BYTES);
      return { output: lines(headingOf(task), shown) };
    },
  });
}
