import type { Result } from "#protocol";
import { editToml } from "../../../config/edit.ts";
import { projectOffers } from "../../../config/project-files.ts";
import { type Table, isTable } from "../../../config/toml.ts";
import {
  type Trust,
  isConfirmed,
  readEntries,
  trustOf,
  trustPathOf,
} from "../../../config/trust.ts";
import { unsandboxedOf } from "../../../config/unsandboxed.ts";

export function describeTrust(home: string, cwd: string): Result<"trust/get"> {
  const trust = trustOf(home, cwd);
  const { level, folder, decidedBy, workspace } = trust;
  const { digest, runs } = unsandboxedOf(home, workspace);
  const offers = projectOffers(home, trust, cwd);
  return { level, folder, decidedBy, offers, runs, confirmed: isConfirmed(trust, digest) };
}

const tableIn = (table: Table, key: string): Table =>
  isTable(table[key]) ? table[key] : (table[key] = {});

export const listTrust = (home: string): Result<"trust/list">["folders"] =>
  Object.entries(readEntries(home)).map(([folder, { level }]) => ({ folder, level }));

export const forgetTrust = (home: string, folder: string): Promise<void> =>
  editToml(trustPathOf(home), ({ folders }) => {
    if (isTable(folders)) delete folders[folder];
  });

export async function setTrust(home: string, cwd: string, level: Trust["level"]): Promise<void> {
  const { folder, workspace, decidedBy } = trustOf(home, cwd);
  const { digest, guarded } = unsandboxedOf(home, workspace);
  await editToml(trustPathOf(home), (file) => {
    const folders = tableIn(file, "folders");
    // A hand-written entry for a subfolder would otherwise overrule this decision.
    if (decidedBy && decidedBy.length > folder.length && level !== "untrusted")
      delete folders[decidedBy];
    if (level === "unknown") {
      delete folders[folder];
      return;
    }
    const entry = Object.assign(tableIn(folders, folder), { level });
    if (level === "untrusted") {
      delete entry.confirmed;
      delete entry.guarded;
      return;
    }
    if (digest) tableIn(entry, "confirmed")[workspace] = digest;
    if (guarded.length > 0 || entry.guarded) tableIn(entry, "guarded")[workspace] = guarded;
  });
}
