import Type from "typebox";
import { withVisibleControls } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { count, flag, optional, text } from "#protocol/wire/schema";
import { ToolError } from "../../../base/tool-error.ts";
import type { Intent } from "../../../policy/intent.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import { type Tool, defineTool, howToCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { Command } from "./command.ts";
import type { Commands } from "./commands.ts";
import { withWaitLimit } from "./wait-limit.ts";
import { lines, resultOf } from "./report.ts";

const YIELD_MS = 1000;
const [CTRL_C, CTRL_D] = ["\x03", "\x04"];
const startsShell =
  /(^|[\s/;&|(])((ba|da|k|z|fi|pw|s)?sh|su|tmux|screen|\$\{?SHELL\}?)($|[\s;&|)])/;

interface Keys {
  task_id: string;
  chars?: string;
  eof?: boolean;
}

/** Typing into a shell is running a command, and is judged as one. */
function intentOf({ origin, typedLine }: Command, chars: string, turn: Turn): Intent {
  const target = withVisibleControls(chars);
  if (chars === "" || chars === CTRL_C) return { action: "read", target };
  const { mode } = turn.journal.state.settings;
  const isConfined = origin.sandbox !== undefined && (mode !== "plan" || origin.sandbox === "plan");
  const script = (typedLine + chars).replaceAll("\r", "\n");
  return {
    action: "shell",
    target,
    command: startsShell.test(origin.description) ? { script, cwd: origin.cwd } : undefined,
    risk: isConfined ? undefined : approvalMessages.typesOutsideSandbox(),
  };
}

export function sendInputTool(commands: Commands, taskOf: (id: string, turn: Turn) => Task): Tool {
  /** With nothing to type it only waits, as Codex's models expect of any command. */
  function targetOf({ task_id: id, chars, eof }: Keys, turn: Turn): Command {
    const { type } = taskOf(id, turn);
    const command = commands.find(id);
    if (!command) {
      const instead =
        type === "subagent"
          ? `Send it words with ${howToCall("subagent_message", "task_id, message")}`
          : "Use task_wait or task_stop";
      throw new ToolError(`${id} is a ${type}, which takes no keys. ${instead}.`);
    }
    if (command.origin.startedBy !== "model")
      throw new ToolError(
        `You did not start ${id}, so you can only read it, with task_read_output.`,
      );
    if (command.origin.hasPty || !(chars || eof)) return command;
    throw new ToolError(`${id} has no stdin. To type into a command, run it with terminal: "pty".`);
  }

  return defineTool({
    name: "task_send_input",
    description: "Type into a pty task (\\n is Enter, \\u0003 Ctrl+C) and get its new output.",
    parameters: Type.Object({
      task_id: text(),
      chars: optional(text()),
      eof: optional(flag()),
      yield_time_ms: optional(count()),
    }),
    listed: true,
    intent: (args, turn) => intentOf(targetOf(args, turn), args.chars ?? "", turn),
    run({ args: { task_id: id, chars = "", eof, yield_time_ms: ms = YIELD_MS }, turn }) {
      const command = targetOf({ task_id: id, chars, eof }, turn);
      const { job } = command;
      return commands.watching([command], async () => {
        if (job.hasExited && (chars || eof)) {
          const result = resultOf(command, turn.secrets);
          const advice = `Nothing was typed, because ${id} has ended. Start it again with bash.`;
          return { output: lines(result.output, advice), status: "failed" };
        }
        const keys = chars.replaceAll(/\r?\n/g, "\r");
        command.typedLine =
          (command.typedLine + keys).split("\r").at(-1)?.split(CTRL_C).at(-1) ?? "";
        // In the middle of a line, the first Ctrl+D only sends the line.
        const ending = eof ? CTRL_D.repeat(command.typedLine ? 2 : 1) : "";
        if (keys || ending) await job.type(keys + ending);
        await withWaitLimit(turn, ms, (signal) => job.until(() => job.hasExited, { signal }));
        return resultOf(command, turn.secrets);
      });
    },
  });
}
