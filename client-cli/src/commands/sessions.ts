import {
  type Client,
  OrcaError,
  type SessionSummary,
  ago,
  outlineOf,
  readHistory,
} from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { kinds } from "#protocol/messages/cli/kinds";
import { texts } from "#protocol/messages/cli/sessions";
import { states } from "#protocol/messages/cli/states";
import { heads as fieldNames } from "#protocol/messages/common/heads";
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
import { labelOf } from "../label.ts";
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
    here: toggle(texts.listHereHelp),
    archived: toggle(texts.listArchivedHelp),
    limit: count("limit", () => texts.listLimitHelp({ limit: LIMIT_ON_TERMINAL })),
  },
  async run({ json, here, archived, limit }, context) {
    const filter = { cwd: here ? context.cwd : undefined, from: context.cwd, archived };
    const isCut = limit === undefined && !json && process.stdout.isTTY;
    const most = isCut ? LIMIT_ON_TERMINAL : (limit ?? Infinity);
    const found = await listSessions(await context.connect(), filter, isCut ? most + 1 : most);
    printListing(found.slice(0, most), {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.id(), ({ id }) => id],
        [heads.status(), ({ status }) => labelOf(states, status)],
        [heads.used(), ({ updatedAt }) => ago(updatedAt)],
        [heads.folder(), ({ cwd }) => cwd],
        [heads.title(), ({ title }) => title],
      ],
    });
    if (found.length > most) note(texts.older());
  },
});

const show = command({
  operands: { id: optionalSessionId },
  flags: { json },
  async run({ id, json }, context) {
    const session = await context.findSession(id);
    const messages = outlineOf(await readHistory(await context.connect(), session.id));
    if (json) return printJson({ ...session, messages });
    const status = labelOf(states, session.status);
    printTable([
      [fieldNames.session(), session.id],
      [texts.titleLabel(), session.title],
      [fieldNames.folder(), session.cwd],
      [fieldNames.status(), session.archived ? texts.archivedStatus({ status }) : status],
      [fieldNames.model(), texts.modelAndMode({ model: session.model, mode: session.mode })],
    ]);
    for (const { id: messageId, role, text, calls } of messages) {
      const heading = messageId ? `[${messageId}] ${labelOf(kinds, role)}` : labelOf(kinds, role);
      print(
        ["", heading, ...(text ? [text.trimEnd()] : []), ...calls.map((call) => `> ${call}`)].join(
          "\n",
        ),
      );
    }
  },
});

const rename = command({
  operands: { id: sessionId, title: words(texts.renameTitleHelp) },
  async run({ id, title: typed }, context) {
    const title = typed.join(" ").trim();
    if (!title) throw new OrcaError(texts.emptyTitle());
    const session = await context.findSession(id);
    const renamed = await context.request("session/update", {
      sessionId: session.id,
      title,
    });
    note(texts.renamed({ id: session.id, title: renamed.title }));
  },
});

const setArchived = (archived: boolean) =>
  command({
    operands: { id: sessionId },
    async run({ id }, context) {
      const { id: sessionId } = await context.findSession(id);
      await context.request("session/update", { sessionId, archived });
      note(archived ? texts.archived({ sessionId }) : texts.unarchived({ sessionId }));
    },
  });

const remove = command({
  operands: { id: sessionId },
  async run({ id }, context) {
    const session = await context.findSession(id);
    await context.request("session/delete", { sessionId: session.id });
    note(texts.deleted({ id: session.id }));
  },
});

const exportSession = command({
  operands: { id: optionalSessionId },
  flags: {
    json,
    format: { ...text(texts.exportFormatHelp), choices: ["markdown", "md", "json"] },
  },
  async run({ id, json, format }, context) {
    const session = await context.findSession(id);
    const events = await readHistory(await context.connect(), session.id);
    const { toJson, toMarkdown } = await import("#protocol/text/export");
    print((json || format === "json" ? toJson : toMarkdown)(session, events));
  },
});

export const sessions = group(list, [
  ["list", texts.listSummary, list],
  ["show [id]", texts.showSummary, show],
  ["rename <id> <title..>", texts.renameSummary, rename],
  ["archive <id>", texts.archiveSummary, setArchived(true)],
  ["unarchive <id>", texts.unarchiveSummary, setArchived(false)],
  ["delete <id>", texts.deleteSummary, remove],
  ["export [id]", texts.exportSummary, exportSession],
]);
