// Files and folders for a client that has no disk of its own.
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { ErrorCode, OrcaError, codeOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { against, isWithin, realPathOf } from "../../../base/real-path.ts";
import { yieldIfBusy } from "../../../base/steps.ts";
import { type WorkspaceSetup, placesOf } from "../../../policy/places.ts";
import { mayReadUnasked } from "../../../policy/visibility.ts";
import type { Feature } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import type { Sessions } from "../../../session/sessions.ts";
import { requireShowable, requireSmall, shownFile } from "../../../turn/shown-file.ts";
import { statIfAny } from "../../../workspace/file.ts";

const MAX_ENTRIES = 5000;

const unreadable = (name: string) => (error: unknown) => {
  throw new OrcaError(fileMessages.cannotReadCode({ name, code: String(codeOf(error)) }));
};

/** Only inside the workspace: elsewhere, its rules and its secrets are the wrong ones to go by. */
async function find(setup: WorkspaceSetup, name: string) {
  if (name.includes("\0")) throw new OrcaError(fileMessages.nulInPath());
  const { workspace } = placesOf(setup);
  const path = realPathOf(against(workspace, name));
  if (!isWithin(path, workspace))
    throw new OrcaError(fileMessages.leadsOutside({ name, workspace }));
  requireShowable(setup, name, path);
  const stats = await statIfAny(path).catch(unreadable(name));
  if (!stats) throw new OrcaError(fileMessages.missing({ name, workspace }), ErrorCode.notFound);
  return { path, stats };
}

export const fileViews = (home: string, sessions: Sessions): Feature => ({
  methods: {
    async "file/read"({ sessionId, env, path: name }, peer) {
      const session = sessions.get(sessionId);
      const scope = session.scope(session.env ?? (await peer.environment(env)));
      const { path, stats } = await find(scope, name);
      // Opening a FIFO or a device could wait for ever.
      if (!stats.isFile()) throw new OrcaError(fileMessages.notRegularFile({ name }));
      requireSmall(name, stats.size);
      await scope.secrets.survey();
      return shownFile(path, await readFile(path).catch(unreadable(name)), scope.secrets);
    },

    async "folder/list"(params, peer) {
      const folder = await folderFor(home, params, peer);
      const name = params.path ?? folder.cwd;
      const { path, stats } = await find(folder, name);
      if (!stats.isDirectory()) throw new OrcaError(fileMessages.notFolder({ name }));
      const all = await readdir(path, { withFileTypes: true }).catch(unreadable(name));
      const entries = [];
      for (const entry of all.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        await yieldIfBusy();
        const isLink = entry.isSymbolicLink();
        const inner = join(path, entry.name);
        if (!mayReadUnasked(folder, isLink ? realPathOf(inner) : inner)) continue;
        if (entries.length === MAX_ENTRIES) return { path, entries, truncated: true };
        const plainKind = entry.isDirectory() ? "folder" : entry.isFile() ? "file" : "other";
        entries.push({ name: entry.name, kind: isLink ? "link" : plainKind } as const);
      }
      return { path, entries, truncated: false };
    },
  },
});
