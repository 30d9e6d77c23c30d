// What the model reads about commands.
import { shortened } from "#protocol";
import { cutMiddle } from "../../../base/text.ts";
import type { Secrets } from "../../../policy/secrets.ts";
import { MAX_RESULT_BYTES, type ToolResult } from "../../../tools/tool.ts";
import { type Command, exitCodeOf } from "./command.ts";

/** Leaves room for the lines round the output, and for cuts that move back to a line's end. */
export const MAX_OUTPUT_BYTES = MAX_RESULT_BYTES - 2000;
const MAX_DESCRIPTION_LENGTH = 300;

export function descriptionOf(script: string, secrets: Secrets): string {
  return shortened(secrets.mask(script).trim(), MAX_DESCRIPTION_LENGTH);
}

export const lines = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join("\n");

const howToSearch = (id: string) =>
  `To search them, call task_read_output with task_id: ${id} and a pattern.`;

export const adviceOnCut = (id: string, cursor: number): string =>
  ` ${howToSearch(id)} To read them, give it cursor ${cursor}.`;

/** The masked report of a subagent or a workflow, within a size. */
export const excerptOfReport = (id: string, report: string, maxBytes: number): string =>
  cutMiddle(report, maxBytes, howToSearch(id));

/** The output that the model has not seen, which from now on it has. */
export function takeNews(command: Command, secrets: Secrets, maxBytes = MAX_OUTPUT_BYTES) {
  const { text, cursor, truncated } = command
    .text(secrets)
    .excerpt(command.shownTo, maxBytes, (at) => adviceOnCut(command.id, at));
  command.shownTo = cursor;
  command.isEndTold = command.job.state.isOver;
  return { text: lines(text.trimEnd(), command.takeRefusals(secrets)), truncated };
}

/** The result of a call that started a command, or typed into one. */
export function resultOf(command: Command, secrets: Secrets): ToolResult & { truncated: boolean } {
  const { text, truncated } = takeNews(command, secrets);
  const { outcome, job, id, stopReason } = command;
  const { isOver } = job.state;
  const speaksForItself = outcome === "completed" && isOver && text !== "";
  const statusText = !speaksForItself && `[${command.statusText}]`;
  const name = (truncated || !isOver) && `task_id: ${id}`;
  return {
    output: lines(text, statusText, name),
    details: {
      kind: "command",
      taskId: id,
      footer: lines(command.hasPlainStatus && statusText, name),
    },
    status: outcome,
    exitCode: exitCodeOf({ state: job.state, stopReason }),
    truncated,
  };
}
