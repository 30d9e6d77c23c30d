import { OrcaError, type TerminalInfo, ago } from "#protocol";
import { attachTerminal } from "../attach-terminal.ts";
import {
  amount,
  command,
  count,
  group,
  json,
  requiredWord,
  text,
  toggle,
  words,
} from "../command.ts";
import { note, print, printJson, printListing } from "../output.ts";

/** As for timeout(1). */
const TIMED_OUT = 124;
const id = requiredWord("The id of a terminal");

const statusOf = ({ status, exitCode }: TerminalInfo) =>
  exitCode === undefined ? status : `${status} (${exitCode})`;

const create = command({
  operands: { program: words("After --: a program and its arguments, in place of your shell") },
  flags: {
    command: text("A script to run in place of your shell"),
    title: text("Its name in lists"),
    json,
  },
  async run({ program, command: script, title, json }, context) {
    const terminal = await context.request("terminal/create", {
      ...context.site,
      title,
      command: script,
      argv: program.length > 0 ? program : undefined,
    });
    if (json) printJson(terminal);
    else print(terminal.id);
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("terminal/list", {})).terminals, {
      json,
      empty: "There are no terminals. Open one: orca terminal create",
      columns: {
        ID: (terminal) => terminal.id,
        KIND: (terminal) => terminal.kind,
        STATUS: statusOf,
        OPENED: (terminal) => ago(terminal.createdAt),
        FOLDER: (terminal) => terminal.cwd,
        TITLE: (terminal) => terminal.title,
      },
    });
  },
});

const read = command({
  operands: { id },
  flags: {
    cursor: count("cursor", "Print a page from here, not the latest output"),
    screen: toggle("Print the screen as it looks now"),
    json,
  },
  async run({ id, cursor, screen, json }, context) {
    if (screen && cursor !== undefined) throw new OrcaError("Give --cursor or --screen, not both.");
    const params = { id, cursor, screen, env: context.sessionEnv };
    const page = await (await context.connect()).persist("terminal/read", params);
    if (json) return printJson(page);
    if (page.text) print(page.text);
    if (!screen) note(`Next: --cursor ${page.cursor}`);
  },
});

const send = command({
  operands: { id, text: words("What to type") },
  flags: { enter: toggle("Press Enter after it"), interrupt: toggle("Press Ctrl+C first"), json },
  async run({ id, text: typed, enter, interrupt, json }, context) {
    const line = typed.join(" ");
    if (!line && !enter && !interrupt) throw new OrcaError("Give a text, --enter or --interrupt.");
    await context.request("terminal/send", { id, text: line, enter, interrupt });
    if (json) printJson({ id, sent: true });
  },
});

const wait = command({
  operands: { id },
  flags: {
    for: {
      ...text("Its end, or also a pause of two seconds in its output"),
      choices: ["exit", "tui-idle"] as const,
      default: "exit" as const,
    },
    timeout: amount("timeout", `Seconds after which to give up, with exit code ${TIMED_OUT}`),
    json,
  },
  async run({ id, for: goal, timeout, json }, context) {
    const timeoutMs = timeout === undefined ? timeout : Math.ceil(timeout * 1000);
    const client = await context.connect();
    const result = await client.persist("terminal/wait", { id, for: goal, timeoutMs });
    const { terminal, timedOut } = result;
    if (json) printJson(result);
    else if (timedOut) note(`orca: ${id} is still at work after ${timeout} s.`);
    else print(terminal.status === "running" ? "idle" : statusOf(terminal));
    return timedOut ? TIMED_OUT : 0;
  },
});

const attach = command({
  operands: { id },
  flags: { json },
  async run({ id, json }, context) {
    const { interruption } = context;
    const end = await attachTerminal(await context.connect(), id, interruption);
    if (json) printJson(end);
    else
      note(end.detached ? `Detached. Return with: orca terminal attach ${id}` : `${id} has ended.`);
    return interruption.cause ? interruption.exitCode : 0;
  },
});

const close = command({
  operands: { id },
  flags: { json },
  async run({ id, json }, context) {
    await context.request("terminal/close", { id });
    if (json) printJson({ id, closed: true });
    else note(`Closed ${id}.`);
  },
});

export const terminal = group(list, [
  ["create [program..]", "Open a terminal in this folder, and print its id", create],
  ["list", "List the terminals", list],
  ["read <id>", "Print its output or its screen", read],
  ["send <id> [text..]", "Type into it", send],
  ["wait <id>", "Wait until it exits or falls quiet", wait],
  ["attach <id>", "Use it from this terminal; Ctrl+] detaches", attach],
  ["close <id>", "Stop all that runs in it, and forget it", close],
]);
