// Work on worktrees that takes more than one request.
import { dataOf } from "../wire/errors.ts";
import type { Params } from "../wire/methods/index.ts";
import type { BusyWorktree, MergeConflict, Worktree } from "../wire/methods/worktrees.ts";
import type { Shell } from "./context.ts";

/** The params that name a worktree. They hold when its folder has gone. */
export const selecting = (
  { env }: Shell,
  { id, repository }: Pick<Worktree, "id" | "repository">,
) => ({
  cwd: repository,
  env,
  selector: `id:${id}`,
});

/** Several attempts at one prompt get numbered branches. */
export const attemptsOf = (
  request: Params<"worktree/create">,
  models: (string | undefined)[],
): Params<"worktree/create">[] =>
  models.map((model, index) => ({
    ...request,
    branch: models.length > 1 ? `${request.branch}-${index + 1}` : request.branch,
    model,
  }));

/** Shows its latest session, or a new one if it has none. */
export async function enterWorktree(app: Shell, worktree: Worktree & Partial<BusyWorktree>) {
  const latest = worktree.sessions?.find(({ parentId }) => !parentId);
  await (latest ? app.attach(latest.id) : app.newSession(worktree.path));
}

export const workersIn = ({ sessions, terminals }: BusyWorktree) => ({
  sessions: sessions.filter(({ status }) => status !== "idle"),
  terminals: terminals.filter(({ status }) => status === "running"),
});

/** Stops its sessions with all that they started, and closes its terminals. */
export async function vacate({ client }: Shell, worktree: BusyWorktree): Promise<void> {
  for (const { id } of worktree.sessions) await client.request("session/stop", { sessionId: id });
  for (const { id } of workersIn(worktree).terminals)
    await client.request("terminal/close", { id });
}

export function conflictIn(error: unknown): MergeConflict | undefined {
  const data = dataOf(error) as Partial<MergeConflict> | undefined;
  return data?.conflicts && (data as MergeConflict);
}

/** Has an agent in the worktree merge the target into it. */
export async function resolveWithAgent(app: Shell, worktree: Worktree, conflict: MergeConflict) {
  // untranslated: for the model.
  const prompt =
    `This branch conflicts with ${conflict.into} in ${conflict.conflicts.join(", ")}. ` +
    `Merge ${conflict.into} into it, resolve the conflicts so that the intent of both sides is kept, ` +
    "check the result, and commit it.";
  const { sessionId, warnings } = await app.client.request("worktree/launch", {
    ...selecting(app, worktree),
    prompt,
  });
  if (sessionId) await app.attach(sessionId, warnings);
}
