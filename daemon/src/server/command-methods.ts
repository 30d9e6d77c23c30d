import { folderAndSessionFor } from "../session/folder.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Sessions } from "../session/sessions.ts";
import type { ServerHandlers } from "./server.ts";

export const commandMethods = (
  sessions: Sessions,
  { home, features }: Runtime,
): ServerHandlers => ({
  async "command/list"({ start, ...setup }, peer) {
    const { folder, session } = await folderAndSessionFor(home, sessions, setup, peer);
    const asked = { session: session?.state, start };
    const lists = features.map(async (feature) => feature.slashCommands?.(folder, asked) ?? []);
    return { commands: (await Promise.all(lists)).flat() };
  },
});
