// What lists show of a session, and the keys under which they hold it.
import { createHash } from "node:crypto";
import { type SessionState, type SessionSummary, statusOf } from "#protocol";
import type { Key } from "../store/store.ts";

/** The events after which a session's summary may differ. */
const summaryEvent =
  /^(session|turn|prompt|approval|question)\.|^plan\.(proposed|resolved)$|^conversation\.rewound$/;
export const changesSummary = (event: { type: string }): boolean => summaryEvent.test(event.type);

export function summarise(state: SessionState, updatedAt: number): SessionSummary {
  const { id, title, cwd, workspace, archived, parentId, scheduled, createdAt, settings } = state;
  const { model, mode } = settings;
  return {
    id,
    title,
    cwd,
    workspace,
    status: statusOf(state),
    model,
    mode,
    archived,
    parentId,
    scheduled,
    // An automation reports through a message, and what is archived asks for nothing.
    proposalId: scheduled || archived ? undefined : state.proposal?.turnId,
    createdAt,
    updatedAt,
  };
}

const folderKey = (cwd: string) =>
  createHash("sha256").update(cwd).digest("base64url").slice(0, 22);
export const listKey = (cwd: string | undefined, archived: boolean): Key => [
  cwd ? folderKey(cwd) : "all",
  Number(archived),
];

/** A session is listed twice: among all sessions, and among those of its folder. */
export const listEntries = ({ id, cwd, archived, parentId, updatedAt }: SessionSummary): Key[] =>
  parentId ? [] : [undefined, cwd].map((folder) => [...listKey(folder, archived), updatedAt, id]);
