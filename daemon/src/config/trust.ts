// folder_trust.toml: which folders' own files may load.
import { join, relative } from "node:path";
import Type, { type Static } from "typebox";
import { configMessages } from "#protocol/messages/daemon/config";
import { oneOf, optional, text } from "#protocol/wire/schema";
import { realPathOf } from "../base/real-path.ts";
import { ancestorsOf, mainCheckoutOf, repositoryOf } from "../base/repository.ts";
import { schemaFault } from "../base/validate.ts";
import { configError, readToml } from "./toml.ts";

const Entry = Type.Object({
  level: oneOf("trusted", "untrusted"),
  /** By checkout: the digest of the hooks and MCP servers that the user confirmed there. */
  confirmed: optional(Type.Record(text(), text())),
  /** By checkout: the tools that those hooks checked. */
  guarded: optional(Type.Record(text(), Type.Array(text()))),
});
type Entry = Static<typeof Entry>;
const Entries = Type.Record(text(), Entry);

export interface Trust {
  level: Entry["level"] | "unknown";
  workspace: string;
  /** Where a decision about this workspace is recorded: for a worktree, its main checkout. */
  folder: string;
  /** The folder whose entry decided. */
  decidedBy?: string;
  confirmedDigests: string[];
  /** The tools that the hooks checked when they were last confirmed. */
  guarded: string[];
}

export const trustPathOf = (home: string) => join(home, "folder_trust.toml");

export function readEntries(home: string): Record<string, Entry> {
  const { folders } = readToml(trustPathOf(home));
  if (folders === undefined) return {};
  const fault = schemaFault(Entries, folders);
  if (fault) throw configError(configMessages.badTrustFile({ path: trustPathOf(home), fault }));
  return folders as Record<string, Entry>;
}

export function trustOf(home: string, cwd: string): Trust {
  const entries = readEntries(home);
  const repository = repositoryOf(cwd);
  const workspace = repository?.root ?? realPathOf(cwd);
  const folder = (repository && mainCheckoutOf(repository)) ?? workspace;
  const start = join(folder, relative(workspace, realPathOf(cwd)));
  // Trust in a subfolder cannot vouch for the files above it, which would load too.
  const decidedBy = ancestorsOf(start).find(
    (each) => entries[each] && (each.length <= folder.length || entries[each].level !== "trusted"),
  );
  const { confirmed = {}, guarded = {} } = entries[folder] ?? {};
  return {
    level: (decidedBy && entries[decidedBy]?.level) || "unknown",
    workspace,
    folder,
    decidedBy,
    confirmedDigests: Object.values(confirmed),
    guarded: (workspace in confirmed ? guarded[workspace] : guarded[folder]) ?? [],
  };
}

export const isConfirmed = (trust: Trust, digest: string | undefined): boolean =>
  digest === undefined || trust.confirmedDigests.includes(digest);
