import Type, { type Static } from "typebox";
import { Nothing, count, flag, method, oneOf, optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";
import { folderParams } from "./folder-params.ts";
import { watch } from "./lists.ts";

const id = text("A terminal's id");
const ptyId = text("A terminal's id, or that of a task with a PTY");
const cells = Type.Integer({ minimum: 2, maximum: 1000 });
const keys = Type.String({ maxLength: 1024 * 1024 });
const env = optional(Environment);

export const TerminalInfo = Type.Object({
  id: text(),
  title: text(),
  cwd: text(),
  kind: oneOf("shell", "command", "agent"),
  agent: optional(text("With the kind `agent`: which one")),
  status: oneOf("running", "exited", "lost"),
  exitCode: optional(Type.Integer({ description: "Absent when a signal ended it" })),
  createdAt: count(),
});
export type TerminalInfo = Static<typeof TerminalInfo>;

export const terminalMethods = {
  "terminal/create": method(
    "Opens a PTY that outlives clients and daemons, with the whole environment and no sandbox. " +
      "Without `command` or `argv`, it runs the user's shell.",
    {
      ...folderParams,
      title: optional(Type.String({ maxLength: 200 })),
      command: optional(text("A script for the shell")),
      argv: optional(
        Type.Array(text(), { minItems: 1, description: "A program, run with no shell round it" }),
      ),
      agent: optional(text("Names the agent that `argv` starts")),
      columns: optional(cells),
      rows: optional(cells),
    },
    TerminalInfo,
  ),
  "terminal/list": method(
    "The terminals that have not been closed, newest first.",
    { watch },
    Type.Object({ terminals: Type.Array(TerminalInfo) }),
  ),
  "terminal/read": method(
    "A terminal's output as plain text, with secrets masked.",
    {
      id,
      cursor: optional(count("Gives a page from here. Without it: the latest output")),
      screen: optional(flag("Gives the screen as it looks now")),
      maxBytes: optional(Type.Integer({ minimum: 256, maximum: 1024 * 1024 })),
      env,
    },
    Type.Object({
      terminal: TerminalInfo,
      text: text(),
      cursor: count("Where the next page starts"),
      more: flag("There is output past `cursor`"),
    }),
  ),
  "terminal/send": method(
    "Types into a terminal: Ctrl+C if `interrupt`, then the text, then Enter if `enter`.",
    { id, text: optional(keys), enter: optional(flag()), interrupt: optional(flag()) },
    Nothing,
  ),
  "terminal/wait": method(
    "Waits for a terminal to exit or, with `tui-idle`, also for its output to pause.",
    {
      id,
      for: oneOf("exit", "tui-idle"),
      timeoutMs: optional(count()),
      idleMs: optional(count("How long a pause counts as idle (2000)")),
    },
    Type.Object({ terminal: TerminalInfo, timedOut: flag() }),
  ),
  "terminal/close": method(
    "Stops all that runs in a terminal, and forgets it and its output.",
    { id },
    Nothing,
  ),

  "pty/screen": method(
    "A PTY's screen, unmasked: for a person's eyes only.",
    { id: ptyId, after: optional(count("Waits for output past this cursor, or for the end")) },
    Type.Object({
      text: text(),
      redraw: text("The escape sequences that draw it"),
      columns: count("0 if the screen was lost"),
      rows: count(),
      cursor: count("The place in the output that it shows"),
      ended: flag(),
    }),
  ),
  "pty/output": method(
    "Waits for a PTY's raw output past `cursor`, or for its end.",
    { id: ptyId, cursor: count() },
    Type.Object({ data: text("Base64"), cursor: count(), ended: flag() }),
  ),
  "pty/type": method(
    "Sends a person's keys to a PTY. They are not stored, and a task's output shows their echo as asterisks.",
    { id: ptyId, keys },
    Nothing,
  ),
  "pty/resize": method("Resizes a PTY.", { id: ptyId, columns: cells, rows: cells }, Nothing),
};
