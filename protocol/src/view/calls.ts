// How every client sums up a tool call.
import { activities } from "../messages/common/activity.ts";
import { amounts } from "../messages/common/amounts.ts";
import { workStatuses } from "../messages/common/states/work.ts";
import { toolTitles } from "../messages/common/tools.ts";
import type { Tone } from "../text/format.ts";
import type { Payload } from "../wire/events/index.ts";
import type { CallStatus } from "../wire/shapes.ts";
import type { CallItem } from "./transcript.ts";

const titles = new Map(Object.entries(toolTitles));

const outcomes: Record<CallStatus, [tone: Tone, remark?: () => string]> = {
  completed: ["success"],
  running: ["accent", activities.inBackground],
  failed: ["danger", workStatuses.failed],
  denied: ["warning", workStatuses.denied],
  cancelled: ["muted", workStatuses.cancelled],
  indeterminate: ["warning", activities.outcomeUnknown],
};

/** What these return is only shown once the card is expanded. */
const quietTools = new Set(["read_file", "read_skill", "find_tools", "get_goal"]);

export const toolTitle = (name: string): string =>
  titles.get(name)?.() ?? name.replace(/^mcp__(.+?)__/, "$1: ");

export const relativeTo = (cwd: string, target: string): string =>
  target.startsWith(cwd + (cwd.startsWith("/") ? "/" : "\\"))
    ? target.slice(cwd.length + 1)
    : target;

/** Without what the rest of the summary says. A result with no details is shown as it is. */
function outputOf({ output, details }: Payload<"tool.call.completed">): string {
  if (details?.kind === "denied") return details.note;
  const footer = details && "footer" in details ? details.footer : undefined;
  const at = footer ? output.lastIndexOf(footer) : -1;
  if (!footer || at < 0) return output;
  return output.slice(0, at) + output.slice(at + footer.length + 1);
}

export interface CallSummary {
  title: string;
  target: string;
  tone: Tone;
  /** How it ended, in a few words. Empty if there is nothing to say. */
  remark: string;
  /** Its result for a person or, until there is one, what it has printed. */
  output: string;
  /** The part of a long output that matters more. */
  keep: "start" | "end";
  /** Its output is shown only when asked for. */
  isQuiet: boolean;
}

export function summaryOfCall(
  { request, result, phase, liveOutput }: CallItem,
  cwd: string,
): CallSummary {
  const isShell = request.action === "shell";
  const pending: (typeof outcomes)[CallStatus] =
    phase === "abandoned"
      ? ["muted", activities.noResult]
      : [phase === "running" ? "accent" : "faint"];
  const [tone, word] = result ? outcomes[result.status] : pending;
  const isQuiet = result?.status === "completed" && quietTools.has(request.name);
  const count = isQuiet && result.details?.kind === "read" && result.details.lines;
  return {
    title: toolTitle(request.name),
    target: (isShell ? request.target : relativeTo(cwd, request.target)).trim(),
    tone,
    remark: result?.exitCode
      ? amounts.exitCode({ code: result.exitCode })
      : count
        ? amounts.lines({ count })
        : (word?.() ?? ""),
    output: result ? outputOf(result) : liveOutput,
    keep: isShell || !result ? "end" : "start",
    isQuiet,
  };
}
