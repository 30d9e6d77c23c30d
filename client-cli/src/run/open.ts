import type { Settings } from "#protocol";
import type { Context } from "../context.ts";
import { warn } from "../output.ts";
import type { OpenedSession } from "./reporter.ts";

/** Without an id, the folder's latest session. `join` leaves the session its own environment. */
export type Opening = { settings: Partial<Settings> } & (
  | { kind: "new" }
  | { kind: "resume" | "fork" | "join"; id?: string; resumeAt?: string }
);

export async function openSession(opening: Opening, context: Context): Promise<OpenedSession> {
  const client = await context.connect();
  const env = opening.kind === "join" ? undefined : context.sessionEnv;
  const common = { env, ...opening.settings };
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
