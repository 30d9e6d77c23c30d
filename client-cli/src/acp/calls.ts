// Tool calls and background tasks as an editor's cards.
import { resolve } from "node:path";
import type {
  ToolCall,
  ToolCallContent,
  ToolCallStatus,
  ToolCallUpdate,
  ToolKind,
} from "@agentclientprotocol/sdk";
import { parsePatch } from "diff";
import {
  type ActionKind,
  type Approval,
  type Payload,
  type TaskInfo,
  type TaskStatus,
  fenced,
  jsonOrNothing,
  oneLine,
} from "#protocol";
import { texts } from "#protocol/messages/cli/acp";
import { states } from "#protocol/messages/cli/states";
import { workKinds } from "#protocol/messages/common/states/kind";
import { labelOf } from "../label.ts";

const TITLE_LENGTH = 200;

const kindsByAction: Record<ActionKind, ToolKind> = {
  read: "read",
  write: "edit",
  shell: "execute",
  network: "fetch",
  agent: "think",
};
const searchTools = new Set(["grep", "glob", "web_search", "find_tools"]);
const fileTools = new Set(["read_file", "edit", "write_file", "code_outline"]);

export const textContent = (text: string): ToolCallContent => ({
  type: "content",
  content: { type: "text", text },
});

/** Editors draw a diff from the old and the new text, so each hunk becomes such a pair. */
function diffContent(patch: string, cwd: string): ToolCallContent[] {
  try {
    const diffs = parsePatch(patch).flatMap(({ oldFileName = "", newFileName = "", hunks }) => {
      const [from, to] = [oldFileName, newFileName].map((name) => /^[ab]\/(.*)/s.exec(name)?.[1]);
      const path = resolve(cwd, to ?? from ?? "");
      const pairs = hunks.map(({ lines }): ToolCallContent => {
        const side = (mark: string) =>
          lines
            .filter((line) => line[0] === mark || line[0] === " ")
            .map((line) => `${line.slice(1)}\n`)
            .join("");
        return { type: "diff", path, oldText: from ? side("-") : null, newText: side("+") };
      });
      // A pair of texts can show neither of these.
      if (!from || from === to) return pairs;
      return [
        textContent(fenced(to ? texts.move({ from, to }) : texts.delete({ path: from }))),
        ...pairs,
      ];
    });
    if (diffs.length > 0) return diffs;
  } catch {
    // A very long diff has had its middle cut out, and no longer parses.
  }
  return [textContent(fenced(patch, "diff"))];
}

const parsed = (json: string) => jsonOrNothing(json) ?? json;

function cardOf(name: string, action: ActionKind, target: string, cwd: string) {
  return {
    name,
    title: oneLine(action === "shell" && target ? target : `${name} ${target}`, TITLE_LENGTH),
    kind: searchTools.has(name) ? "search" : kindsByAction[action],
    locations: fileTools.has(name) && target ? [{ path: resolve(cwd, target) }] : [],
  } satisfies Partial<ToolCall>;
}

export const requestedCall = (
  { id, name, action, target, rawArguments }: Payload<"tool.call.requested">,
  cwd: string,
): ToolCall => ({
  toolCallId: id,
  ...cardOf(name, action, target, cwd),
  status: "pending",
  rawInput: parsed(rawArguments),
});

export function completedCall(
  { id, status, output, exitCode, diff }: Payload<"tool.call.completed">,
  cwd: string,
): ToolCallUpdate {
  const isFine = (status === "completed" || status === "running") && !exitCode;
  return {
    toolCallId: id,
    status: isFine ? "completed" : "failed",
    content: diff ? diffContent(diff, cwd) : [textContent(fenced(output))],
    rawOutput: { status, exitCode },
  };
}

export function callToApprove(approval: Approval, cwd: string): ToolCallUpdate {
  const { callId, tool, action, target, description, preview } = approval;
  const card = cardOf(tool, action, target, cwd);
  const isDiff = action === "write" && (fileTools.has(tool) || tool === "apply_patch");
  const shown = isDiff ? diffContent(preview, cwd) : [textContent(fenced(preview || target))];
  return { toolCallId: callId, ...card, content: [...shown, textContent(description)] };
}

const taskStatuses: Record<TaskStatus, ToolCallStatus> = {
  queued: "pending",
  running: "in_progress",
  completed: "completed",
  failed: "failed",
  cancelled: "failed",
  indeterminate: "failed",
};

export function taskCard({ id, type, status, description, continuation }: TaskInfo): ToolCall {
  const facts = [
    texts.taskStatus({ status: labelOf(states, status) }),
    ...Object.entries({ ...continuation }).map(([name, value]) => `${name}: ${value}`),
  ];
  return {
    toolCallId: id,
    title: oneLine(`${labelOf(workKinds, type)}: ${description}`, TITLE_LENGTH),
    kind: type === "command" ? "execute" : "think",
    status: taskStatuses[status],
    content: [textContent(facts.map((fact) => `- ${fact}`).join("\n"))],
    rawOutput: { task: { id, type, status, description, continuation } },
  };
}
