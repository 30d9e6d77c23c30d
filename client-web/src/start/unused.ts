import { type App, type Context, readSaved, save } from "../app/index.ts";

const KEY = "unused";
const MAX_REMEMBERED = 50;

type Made = [sessionId: string, cwd: string];

/** The sessions that this browser made and has not used. Read afresh, since other tabs write it too. */
export const madeBy = ({ host }: App) => readSaved<Made[]>(host.storage, KEY) ?? [];
export const remember = ({ host }: App, made: Made[]) =>
  save(host.storage, KEY, made.slice(-MAX_REMEMBERED));

/** Makes a session that does not outlive its tab unless it is used. */
export async function begin(app: App, cwd: string): Promise<Context> {
  const context = await app.create(cwd);
  const { sessionId } = context;
  remember(app, [...madeBy(app), [sessionId, cwd]]);
  await app.client.persist("session/deleteIfUnused", { sessionId });
  return context;
}
