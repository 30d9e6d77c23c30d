import { OrcaError, type TerminalInfo, ago } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { texts } from "#protocol/messages/cli/terminal";
import { workKinds } from "#protocol/messages/common/states/kind";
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
import { labelOf } from "../label.ts";
import { complain, note, print, printJson, printListing } from "../output.ts";

/** As for timeout(1). */
const TIMED_OUT = 124;
const id = requiredWord(texts.idHelp);

const statusOf = ({ status, exitCode }: TerminalInfo) =>
  exitCode === undefined ? labelOf(states, status) : `${labelOf(states, status)} (${exitCode})`;

const create = command({
  operands: { program: words(texts.createProgramHelp) },
  flags: {
    command: text(texts.createCommandHelp),
    title: text(texts.createTitleHelp),
    json,
  },
  async run({ program, command: script, title, json }, context) {
    const terminal = await context.request("terminal/create", {
      ...context.folderParams,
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
      empty: texts.listEmpty(),
      columns: [
        [heads.id(), (terminal) => terminal.id],
        [heads.kind(), (terminal) => labelOf(workKinds, terminal.kind)],
        [heads.status(), statusOf],
        [heads.opened(), (terminal) => ago(terminal.createdAt)],
        [heads.folder(), (terminal) => terminal.cwd],
        [heads.title(), (terminal) => terminal.title],
      ],
    });
  },
});

const read = command({
  operands: { id },
  flags: {
    cursor: count("cursor", texts.readCursorHelp),
    screen: toggle(texts.readScreenHelp),
    json,
  },
  async run({ id, cursor, screen, json }, context) {
    if (screen && cursor !== undefined) throw new OrcaError(texts.cursorOrScreen());
    const params = { id, cursor, screen, env: context.sessionEnv };
    const page = await (await context.connect()).persist("terminal/read", params);
    if (json) return printJson(page);
    if (page.text) print(page.text);
    if (!screen) note(texts.nextPage({ cursor: page.cursor }));
  },
});

const send = command({
  operands: { id, text: words(texts.sendTextHelp) },
  flags: { enter: toggle(texts.sendEnterHelp), interrupt: toggle(texts.sendInterruptHelp), json },
  async run({ id, text: typed, enter, interrupt, json }, context) {
    const line = typed.join(" ");
    if (!line && !enter && !interrupt) throw new OrcaError(texts.nothingToSend());
    await context.request("terminal/send", { id, text: line, enter, interrupt });
    if (json) printJson({ id, sent: true });
  },
});

const wait = command({
  operands: { id },
  flags: {
    for: {
      ...text(texts.waitForHelp),
      choices: ["exit", "tui-idle"] as const,
      default: "exit" as const,
    },
    timeout: amount("timeout", () => texts.waitTimeoutHelp({ exitCode: TIMED_OUT })),
    json,
  },
  async run({ id, for: goal, timeout, json }, context) {
    const timeoutMs = timeout === undefined ? timeout : Math.ceil(timeout * 1000);
    const client = await context.connect();
    const result = await client.persist("terminal/wait", { id, for: goal, timeoutMs });
    const { terminal, timedOut } = result;
    if (json) printJson(result);
    else if (timedOut) complain(texts.timedOut({ id, seconds: timeout ?? 0 }));
    else print(terminal.status === "running" ? states.idle() : statusOf(terminal));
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
    else note(end.detached ? texts.detached({ id }) : texts.ended({ id }));
    return interruption.cause ? interruption.exitCode : 0;
  },
});

const close = command({
  operands: { id },
  flags: { json },
  async run({ id, json }, context) {
    await context.request("terminal/close", { id });
    if (json) printJson({ id, closed: true });
    else note(texts.closed({ id }));
  },
});

export const terminal = group(list, [
  ["create [program..]", texts.createSummary, create],
  ["list", texts.listSummary, list],
  ["read <id>", texts.readSummary, read],
  ["send <id> [text..]", texts.sendSummary, send],
  ["wait <id>", texts.waitSummary, wait],
  ["attach <id>", texts.attachSummary, attach],
  ["close <id>", texts.closeSummary, close],
]);
