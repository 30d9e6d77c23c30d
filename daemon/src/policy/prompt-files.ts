// Which files may go into a prompt as instructions or a skill, where no call is judged or approved.
import { basename, sep } from "node:path";
import { OrcaError } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { isGitIgnored } from "../base/git-ignore.ts";
import { isWithin, realPathOf, relativePosix } from "../base/real-path.ts";
import { instructionFileNames } from "../config/project-files.ts";
import { type WorkspaceSetup, isWithinAny, placesOf } from "./places.ts";
import { mayHoldSecrets } from "./secret-files.ts";
import { isRestrictedByRule, mayReadUnasked } from "./visibility.ts";

const prose = /\.mdc?$|rules$/i;
const promptFolders = /^(\.orca\/rules|\.(orca|agents)\/skills)\//;

/** People often keep their own instructions and skills out of git. */
const isWrittenForPrompts = (name: string) =>
  [...instructionFileNames, "SKILL.md"].includes(basename(name)) || promptFolders.test(name);

/** Throws, with the reason, for a real path that is restricted or may hold secrets. */
function requireHarmless(setup: WorkspaceSetup, path: string): void {
  if (mayHoldSecrets(path) || path.split(sep).includes(".git") || !mayReadUnasked(setup, path))
    throw new OrcaError(fileMessages.mayHoldSecrets());
}

/** Likewise for a file that the user's own instructions include. Their notes may lie in any dot folder. */
export function requireUsersText(setup: WorkspaceSetup, path: string): void {
  const isOpen = !isWithinAny(path, placesOf(setup).closed) && !isRestrictedByRule(setup, path);
  const isOwn = isOpen || isWithin(path, realPathOf(setup.config.home));
  if (!(isOwn && path.endsWith(".md"))) requireHarmless(setup, path);
}

/** Likewise for a file that a project chose, by holding it, including it or linking to it. */
export function requireProjectText(setup: WorkspaceSetup, path: string): void {
  if (!isWithin(path, setup.workspace)) throw new OrcaError(fileMessages.outsideProject());
  requireHarmless(setup, path);
  if (setup.config.trusted) return;
  const name = relativePosix(setup.workspace, path);
  // Tools keep their tokens in dotfiles, under more names than any list has.
  if (/(^|\/)\./.test(name) && !prose.test(path))
    throw new OrcaError(fileMessages.hiddenUntrusted());
  // What git ignores did not come with the clone: it is the user's own.
  if (
    !isWrittenForPrompts(name) &&
    isGitIgnored(path, setup.workspace, placesOf(setup).home, setup.env)
  )
    throw new OrcaError(fileMessages.ignoredUntrusted());
}
