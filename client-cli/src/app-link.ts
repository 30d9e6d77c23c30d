import { OrcaError, type Params, type Result } from "#protocol";
import { appTexts } from "#protocol/messages/cli/app";
import type { Context } from "./context.ts";
import { note } from "./output.ts";

/** Has the daemon serve the app, for sessions with this command's environment. */
export async function openApp(
  context: Context,
  params: Partial<Params<"app/open">>,
): Promise<Result<"app/open">> {
  if (context.remote) throw new OrcaError(appTexts.notRemote());
  const opened = await context.request("app/open", { ...context.folderParams, ...params });
  if (opened.takenPort) note(appTexts.moved({ port: opened.takenPort }));
  return opened;
}
