// Reviewing changes, taking them back, and getting past a refusal.
import { texts } from "../messages/common/actions.ts";
import { changeTexts } from "../messages/common/changes.ts";
import { ago } from "../text/wording.ts";
import { OrcaError, dataOf, messageOf } from "../wire/errors.ts";
import type { Payload } from "../wire/events/index.ts";
import type { Restoration } from "../wire/methods/changes.ts";
import type { Params, Result } from "../wire/methods/index.ts";
import { type ActionContext, confirm } from "./context.ts";

type How = Omit<Params<"changes/undo">, "sessionId">;
/** A hunk, a file or, without a path, all that awaits review. */
export type ReviewPart = Omit<Params<"changes/keep">, "sessionId">;
export type DiffScope = NonNullable<Params<"changes/diff">["of"]>;
type PastPrompt = Result<"session/prompts">["prompts"][number];

/** By the parameter that gets past a refusal, which the daemon names in the error's `data`. */
const waysOn = new Map<unknown, { title: () => string; action: () => string; how: How }>([
  ["force", { title: texts.branchChanged, action: texts.goAhead, how: { force: true } }],
  [
    "skipConflicts",
    {
      title: texts.editsInTheWay,
      action: texts.skipConflicts,
      how: { skipConflicts: true },
    },
  ],
]);

function undoFlagsIn(argument: string): Record<string, true> {
  const given = argument
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/^--/, ""));
  const unknown = given.find((name) => name !== "background" && name !== "overwrite");
  if (unknown) throw new OrcaError(texts.unknownUndoFlag({ name: unknown }));
  return Object.fromEntries(given.map((name) => [name, true]));
}

/** Resolves to whether the user had the session's work stopped. */
async function stopFirst({ app, client, sessionId }: ActionContext): Promise<boolean> {
  const question = { title: texts.atWork(), body: texts.atWorkBody(), action: texts.stopFirst() };
  const isWanted = await confirm(app, question);
  if (isWanted) await client.request("session/stop", { sessionId });
  return isWanted;
}

/** Undefined if the user gives up at a refusal. */
export async function restore(
  context: ActionContext,
  request: (how: How) => Promise<Restoration>,
  how: How = {},
): Promise<Restoration | undefined> {
  const { app, session } = context;
  try {
    const result = await request(how);
    const remarks = [
      ...result.conflicts.map((each) => texts.leftAsItIs({ path: each })),
      ...result.warnings,
    ];
    for (const move of result.git ?? []) session.remark(move);
    for (const remark of remarks) session.remark(remark, "warning");
    return result;
  } catch (error) {
    if (dataOf(error) === "atWork")
      return (await stopFirst(context)) ? restore(context, request, how) : undefined;
    const wayOn = waysOn.get(dataOf(error));
    if (!wayOn) throw error;
    const question = { title: wayOn.title(), body: messageOf(error), action: wayOn.action() };
    const isWanted = await confirm(app, question);
    return isWanted ? restore(context, request, { ...how, ...wayOn.how }) : undefined;
  }
}

export function undo(context: ActionContext, argument: string) {
  const { client, sessionId } = context;
  const flags = undoFlagsIn(argument);
  return restore(context, (how) => client.request("changes/undo", { sessionId, ...flags, ...how }));
}

export function redo(context: ActionContext) {
  const { client, sessionId } = context;
  return restore(context, (how) => client.request("changes/redo", { sessionId, ...how }));
}

export function keep({ client, sessionId }: ActionContext, part: ReviewPart) {
  return client.request("changes/keep", { sessionId, ...part });
}

/** It asks before it reverts everything. */
export async function revert(context: ActionContext, part: ReviewPart) {
  const { app, client, sessionId } = context;
  const question = {
    title: changeTexts.revertAllTitle(),
    body: changeTexts.revertAllBody(),
    action: changeTexts.revertAll(),
  };
  if (part.path === undefined && !(await confirm(app, question))) return undefined;
  return restore(context, (how) =>
    client.request("changes/revert", { sessionId, ...part, ...how }),
  );
}

/** Every page of a diff. */
export async function readDiff(
  { app, client, sessionId }: ActionContext,
  which: Pick<Params<"changes/diff">, "of" | "path" | "countsOnly">,
): Promise<Result<"changes/diff">> {
  const params = { sessionId, env: app.env, ...which };
  const { nextCursor, ...diff } = await client.persist("changes/diff", params);
  for (let cursor = nextCursor; cursor;) {
    const page = await client.request("changes/diff", { ...params, cursor });
    diff.files = diff.files.concat(page.files);
    cursor = page.nextCursor;
  }
  return diff;
}

/** What `/diff` is asked to show. */
export function diffScopeIn(argument: string): "session" | "turn" {
  if (argument && argument !== "turn") throw new OrcaError(changeTexts.diffUsage());
  return argument ? "turn" : "session";
}

/** The places to rewind to, the latest first. */
export async function rewindChoices({ client, sessionId }: ActionContext) {
  const { prompts } = await client.request("session/prompts", { sessionId });
  return prompts.reverse().map((prompt) => ({
    label: prompt.text.replaceAll(/\s+/g, " "),
    detail: [
      prompt.changedFiles > 0 && changeTexts.files({ count: prompt.changedFiles }),
      ago(prompt.at),
    ]
      .filter(Boolean)
      .join(" · "),
    value: prompt,
  }));
}

/** Asks what to rewind. The result's `prompt` belongs in the composer. */
export async function rewindTo(
  context: ActionContext,
  { messageId, text }: Pick<PastPrompt, "messageId" | "text">,
) {
  const { app, client, sessionId } = context;
  const scope = await app.choose({
    title: changeTexts.scopeTitle(),
    body: text,
    choices: [
      { label: changeTexts.both(), value: "both" as const },
      { label: changeTexts.codeOnly(), value: "code" as const },
      { label: changeTexts.conversationOnly(), value: "conversation" as const },
    ],
  });
  return (
    scope &&
    restore(context, (how) =>
      client.request("session/rewind", { sessionId, at: messageId, scope, ...how }),
    )
  );
}

/** A line end in a name would pass for a second file. */
export const pathOnOneLine = (path: string): string => path.replaceAll("\n", "\\n");

/** What the card of a `changes.restored` says. Git's own files are left out. */
export function restoredSummary({
  action,
  edits: shown,
  hidden = [],
}: Payload<"changes.restored">) {
  const edits = [...shown, ...hidden.filter(({ path }) => !/(^|\/)\.git(\/|$)/.test(path))];
  const titles = {
    undo: changeTexts.undone,
    redo: changeTexts.redone,
    rewind: changeTexts.rewound,
    revert: changeTexts.reverted,
  };
  return {
    title: titles[action](),
    count: edits.length > 0 ? changeTexts.paths({ count: edits.length }) : changeTexts.noPaths(),
    names: edits
      .map(({ path, after }) => pathOnOneLine(after ? path : changeTexts.removed({ path })))
      .join("\n"),
  };
}
