import type { Settings } from "#protocol";
import type { Context } from "../context.ts";
import { warn } from "../output.ts";
import type { OpenedSession } from "./reporter.ts";

/** Without an id, the folder's latest session. `join` leaves the session its own environment. */
export type Opening = { settings: Partial<Settings> } & (
  | { kind: "new" }
  | { kind: "resume" | "fork" | "join"; id?: string; resumeAt?: string }
);

async function join(
  id: string | undefined,
  changes: Partial<Settings>,
  context: Context,
): Promise<OpenedSession> {
  const client = await context.connect();
  const { id: sessionId } = await context.findSession(id);
  const { cwd, mode, model } = await client.persist("session/update", { sessionId, ...changes });
  return {
    sessionId,
    cwd,
    settings: { mode },
    provider: /^([^/]+)\//.exec(model)?.[1] ?? "deepseek",
  };
}

export async function openSession(opening: Opening, context: Context): Promise<OpenedSession> {
  if (opening.kind === "join") return join(opening.id, opening.settings, context);
  const client = await context.connect();
  const common = { env: context.sessionEnv, ...opening.settings };
  const { warnings, ...session } =
    opening.kind === "new"
      ? await client.persist("session/create", { cwd: context.cwd, ...common })
      : await client.persist(opening.kind === "fork" ? "session/fork" : "session/resume", {
          sessionId: (await context.findSession(opening.id)).id,
          resumeAt: opening.resumeAt,
          ...common,
        });
  for (const warning of warnings) warn(warning);
  return session;
}
