// A word for the model, when a command's output looks as if the sandbox kept it from a file.
import type { Mode } from "#protocol";
import type { Boundary } from "../../../sandbox/boundary.ts";

const writeDenied = /read-only file system|\bEROFS\b/i;
const accessDenied =
  /permission denied|operation not permitted|\bEACCES\b|\bEPERM\b|no new privileges/i;
const socketHidden =
  /docker daemon|docker\.sock|connect to.* bus|tmux-\d+|authentication agent|host key verification/i;
/** What gh, aws, gcloud, kubectl, git and gpg say when their store is hidden. */
const loggedOut =
  /please run: +gh auth login|unable to locate credentials|do not currently have an active account|server localhost:8080 was refused|could not read username for|gpg failed to sign|permission denied \(publickey/i;

export function hintFor(
  output: string,
  failed: boolean,
  mode: Mode,
  { hidden }: Pick<Boundary, "hidden">,
): string | undefined {
  // A pipe to `tail` hides the exit code.
  const plainSigns = [writeDenied, loggedOut, /: permission denied$/im];
  const signs = failed ? [...plainSigns, accessDenied, socketHidden] : plainSigns;
  const missesHidden =
    failed && /no such file|ENOENT/i.test(output) && hidden.some((path) => output.includes(path));
  if (!missesHidden && !signs.some((sign) => sign.test(output))) return undefined;
  if (mode === "plan")
    return "The sandbox may have stopped this: in plan mode, commands are read-only and offline.";
  return (
    "The sandbox may have stopped this: it allows writes only in the workspace, temp and package caches, and hides credentials and system sockets. " +
    "If the command needs more, run it again with `escalate` set to the reason, which asks the user."
  );
}
