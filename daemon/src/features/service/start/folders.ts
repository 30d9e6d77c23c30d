// Choosing a project, for a client that has no disk of its own. Only the names of folders are told.
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { OrcaError } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import type { Feature } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";

const MAX_FOLDERS = 5000;

/** One entry that is broken or closed must not fail the list. */
const peek = (path: string) => stat(path).catch(() => undefined);

export const folderBrowser = (): Feature => ({
  methods: {
    async "folder/browse"({ path: given }) {
      const path = existingFolder(resolve(homedir(), given.replace(/^~(?=$|[\\/])/, ".")));
      const entries = await readdir(path, { withFileTypes: true }).catch(() => {
        throw new OrcaError(fileMessages.folderUnreadable({ path }));
      });
      const { compare } = new Intl.Collator(undefined, { numeric: true });
      const candidates = entries
        .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
        .sort((a, b) => compare(a.name, b.name));
      const found = await Promise.all(
        candidates.slice(0, MAX_FOLDERS).map(async (entry) => {
          const { name } = entry;
          if (entry.isSymbolicLink() && !(await peek(join(path, name)))?.isDirectory()) return [];
          return { name, isRepository: (await peek(join(path, name, ".git"))) !== undefined };
        }),
      );
      return {
        path,
        parent: dirname(path) === path ? undefined : dirname(path),
        folders: found.flat(),
        truncated: candidates.length > MAX_FOLDERS,
      };
    },
  },
});
