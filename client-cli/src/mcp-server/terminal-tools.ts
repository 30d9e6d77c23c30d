// untranslated: a model reads all of this file's text.
import { ErrorCode, OrcaError } from "#protocol";
import { folderOf, worktreeOf } from "./place.ts";
import { readSession, sendToSession, waitForSession } from "./session-as-terminal.ts";
import {
  type Call,
  checkForShellEscape,
  count,
  flag,
  oneOf,
  optional,
  requireExec,
  selector,
  text,
  tool,
} from "./tool.ts";

const READ_BYTES = 24_000;
const MAX_TEXT_LENGTH = 1_000_000;
const LISTED_SESSIONS = 30;

const terminal = text("A terminal's id, or an Orca session's", 200);

/** Undefined when the id is not a terminal's, and so is taken for a session's. */
async function terminalOf({ client }: Call, id: string) {
  if (!id.startsWith("term_")) return undefined;
  const found = (await client.persist("terminal/list", {})).terminals.find(
    (each) => each.id === id,
  );
  if (found) return found;
  throw new OrcaError(
    `No terminal has the id "${id}". See orca_terminal_list.`,
    ErrorCode.notFound,
  );
}

async function sessionIdOf({ client }: Call, id: string): Promise<string> {
  if (!id) throw new OrcaError("The id is empty.");
  return (await client.persist("session/find", { id })).id;
}

export const terminalTools = [
  tool({
    name: "orca_terminal_list",
    description:
      "The terminals and the latest sessions. The other terminal tools take either kind of id.",
    relays: true,
    fields: { worktree: optional(selector) },
    async run({ worktree }, call) {
      if (worktree !== undefined) {
        const { terminals, sessions } = await worktreeOf(call, worktree);
        return { terminals, sessions };
      }
      const { terminals } = await call.client.persist("terminal/list", {});
      const { sessions } = await call.client.persist("session/list", { limit: LISTED_SESSIONS });
      return { terminals, sessions };
    },
  }),
  tool({
    name: "orca_terminal_read",
    description: "A terminal's latest output, or a session's conversation and what it waits for.",
    relays: true,
    fields: {
      terminal,
      cursor: optional(count("From an earlier read: gives only what came after")),
      screen: optional(flag("For a terminal: its screen as it looks now")),
    },
    run: async ({ terminal: id, cursor, screen }, call) =>
      (await terminalOf(call, id))
        ? call.client.persist("terminal/read", {
            id,
            cursor,
            screen,
            maxBytes: READ_BYTES,
            env: call.folderParams.env,
          })
        : readSession(call, await sessionIdOf(call, id), cursor),
  }),
  tool({
    name: "orca_terminal_wait",
    description:
      "Waits for a terminal or a session, for up to 50 seconds. If `timedOut` is true, call it again.",
    relays: true,
    fields: {
      terminal,
      for: optional(
        oneOf(
          "tui-idle, the default: it has finished or wants an answer. exit: it has ended",
          "exit",
          "tui-idle",
        ),
      ),
      timeout_ms: optional(count("To wait for less")),
    },
    async run({ terminal: id, for: goal = "tui-idle", timeout_ms: asked = Infinity }, call) {
      const timeoutMs = Math.min(asked, call.maxWaitMs);
      return (await terminalOf(call, id))
        ? call.client.persist("terminal/wait", { id, for: goal, timeoutMs })
        : waitForSession(call, await sessionIdOf(call, id), goal, timeoutMs);
    },
  }),
  tool({
    name: "orca_terminal_create",
    description: "Opens a terminal in a worktree, with the user's shell or a command.",
    acts: true,
    fields: {
      worktree: selector,
      command: optional(text("A shell script to run", 100_000)),
      title: optional(text("Its name in lists", 200)),
    },
    async run({ worktree, command, title }, call) {
      if (command !== undefined) requireExec(call, "Running a command");
      const cwd = await folderOf(call, worktree);
      return call.client.request("terminal/create", { ...call.folderParams, cwd, command, title });
    },
  }),
  tool({
    name: "orca_terminal_send",
    description:
      "Types into a terminal. To a session, the text answers its questions (a line each), settles its approval " +
      '("yes" allows, anything else denies), or else is a prompt.',
    acts: true,
    fields: {
      terminal,
      text: optional(text("What to type", MAX_TEXT_LENGTH)),
      enter: optional(flag("Press Enter after it. A session needs none")),
      interrupt: optional(flag("First press Ctrl+C, or interrupt the session's turn")),
    },
    async run({ terminal: id, text = "", enter, interrupt }, call) {
      const found = await terminalOf(call, id);
      if (!found) return sendToSession(call, await sessionIdOf(call, id), text, interrupt);
      if (found.kind !== "agent") requireExec(call, "Typing into a shell or a command");
      checkForShellEscape(call, text);
      await call.client.request("terminal/send", { id, text, enter, interrupt });
      return { terminalId: id, did: "typed" };
    },
  }),
];
