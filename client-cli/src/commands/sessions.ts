import {
  type Client,
  OrcaError,
  type SessionSummary,
  ago,
  outlineOf,
  readHistory,
} from "#protocol";
import {
  command,
  count,
  group,
  json,
  optionalSessionId,
  sessionId,
  text,
  toggle,
  words,
} from "../command.ts";
import { note, print, printJson, printListing, printTable } from "../output.ts";

const PAGE_SIZE = 1000;
/** More would scroll the latest, which come first, out of sight. */
const LIMIT_ON_TERMINAL = 20;

async function listSessions(
  client: Client,
  filter: { cwd?: string; from: string; archived?: boolean },
  most: number,
) {
  const found: SessionSummary[] = [];
  let cursor: string | undefined;
  while (found.length < most) {
    const page = await client.persist("session/list", {
      ...filter,
      cursor,
      limit: Math.min(PAGE_SIZE, most - found.length),
    });
    found.push(...page.sessions);
    cursor = page.nextCursor;
    if (!cursor) break;
  }
  return found;
}

const list = command({
  flags: {
    json,
    here: toggle("Only this folder's"),
    archived: toggle("List the archived ones instead"),
    limit: count("limit", `At most this many (${LIMIT_ON_TERMINAL} on a terminal, else all)`),
  },
  async run({ json, here, archived, limit }, context) {
    const filter = { cwd: here ? context.cwd : undefined, from: context.cwd, archived };
    const isCut = limit === undefined && !json && process.stdout.isTTY;
    const most = isCut ? LIMIT_ON_TERMINAL : (limit ?? Infinity);
    const found = await listSessions(await context.connect(), filter, isCut ? most + 1 : most);
    printListing(found.slice(0, most), {
      json,
      empty: "There are no sessions.",
      columns: {
        ID: ({ id }) => id,
        STATUS: ({ status }) => status,
        USED: ({ updatedAt }) => ago(updatedAt),
        FOLDER: ({ cwd }) => cwd,
        TITLE: ({ title }) => title,
      },
    });
    if (found.length > most)
      note("There are older ones. --limit shows more, and `orca search` finds one.");
  },
});

const show = command({
  operands: { id: optionalSessionId },
  flags: { json },
  async run({ id, json }, context) {
    const session = await context.findSession(id);
    const messages = outlineOf(await readHistory(await context.connect(), session.id));
    if (json) return printJson({ ...session, messages });
    printTable([
      ["Session", session.id],
      ["Title", session.title],
      ["Folder", session.cwd],
      ["Status", session.archived ? `${session.status}, archived` : session.status],
      ["Model", `${session.model}, in ${session.mode} mode`],
    ]);
    for (const { id: messageId, role, text, calls } of messages) {
      const heading = messageId ? `[${messageId}] ${role}` : role;
      print(
        ["", heading, ...(text ? [text.trimEnd()] : []), ...calls.map((call) => `> ${call}`)].join(
          "\n",
        ),
      );
    }
  },
});

const rename = command({
  operands: { id: sessionId, title: words("The new title") },
  async run({ id, title: typed }, context) {
    const title = typed.join(" ").trim();
    if (!title) throw new OrcaError("The title is empty.");
    const session = await context.findSession(id);
    const renamed = await context.request("session/update", {
      sessionId: session.id,
      title,
    });
    note(`Renamed ${session.id} to "${renamed.title}".`);
  },
});

const setArchived = (archived: boolean) =>
  command({
    operands: { id: sessionId },
    async run({ id }, context) {
      const session = await context.findSession(id);
      await context.request("session/update", { sessionId: session.id, archived });
      note(`${archived ? "Archived" : "Unarchived"} ${session.id}.`);
    },
  });

const remove = command({
  operands: { id: sessionId },
  async run({ id }, context) {
    const session = await context.findSession(id);
    await context.request("session/delete", { sessionId: session.id });
    note(`Deleted ${session.id}.`);
  },
});

const exportSession = command({
  operands: { id: optionalSessionId },
  flags: {
    json,
    format: { ...text("json is the same as --json"), choices: ["markdown", "md", "json"] },
  },
  async run({ id, json, format }, context) {
    const session = await context.findSession(id);
    const events = await readHistory(await context.connect(), session.id);
    const { toJson, toMarkdown } = await import("#protocol/text/export");
    print((json || format === "json" ? toJson : toMarkdown)(session, events));
  },
});

export const sessions = group(list, [
  ["list", "List sessions, the most recently used first", list],
  ["show [id]", "Show a session's messages, with their ids", show],
  ["rename <id> <title..>", "Give a session a title", rename],
  ["archive <id>", "Stop a session and hide it from lists", setArchived(true)],
  ["unarchive <id>", "List an archived session again", setArchived(false)],
  ["delete <id>", "Stop a session and delete it for good", remove],
  ["export [id]", "Print a whole session as Markdown or JSON", exportSession],
]);
