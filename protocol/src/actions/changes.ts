// Taking changes back, and getting past a refusal.
import { texts } from "../messages/common/actions.ts";
import { OrcaError, dataOf, messageOf } from "../wire/errors.ts";
import type { Restoration } from "../wire/methods/changes.ts";
import type { Params } from "../wire/methods/index.ts";
import { type ActionContext, confirm } from "./context.ts";

type How = Omit<Params<"changes/undo">, "sessionId">;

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
