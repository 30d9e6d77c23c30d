// The command that makes a new worktree ready, such as `npm ci`. It runs outside the sandbox.
import { OrcaError, type Worktree } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import type { Children } from "../../../base/children.ts";
import type { Phrase } from "../../../base/phrases.ts";
import { unattended, withoutKeys } from "../../../commands/environment.ts";
import { secretsAt } from "../../../commands/secrets-at.ts";
import { loadConfig } from "../../../config/load.ts";
import type { Folder } from "../../../session/feature.ts";

const TIMEOUT_MS = 10 * 60_000;
const KEPT_OUTPUT_LENGTH = 500;

/** Returns warnings for the user. `source` is the checkout that the worktree was made from. */
export async function setUp(
  children: Children,
  source: Folder,
  { path, repository }: Pick<Worktree, "path" | "repository">,
  signal: AbortSignal,
): Promise<Phrase[]> {
  const { home, trusted, confirmed, warnings, worktrees } = source.config;
  const script = worktrees?.setup;
  if (!script) return trusted && confirmed ? [] : warnings;
  const skipped = (cause: Phrase) => [worktreeMessages.setUpSkipped({ cause })];
  if (!trusted) return skipped(worktreeMessages.setUpUntrusted({ repository }));
  // The new branch may have its own version of the script that the command runs.
  if (!loadConfig({ home, cwd: path, env: source.env }).confirmed)
    return skipped(worktreeMessages.setUpUnconfirmed());

  const env = { ...withoutKeys(source), ...unattended, ORCA_SOURCE: source.workspace };
  const { exitCode, timedOut, stdout, stderr } = await children.run({
    script,
    cwd: path,
    env,
    timeoutMs: TIMEOUT_MS,
    signal,
  });
  if (exitCode === 0) return [];
  const output = secretsAt(home, path, source.env).mask(
    stderr.toString().trim() || stdout.toString(),
  );
  const ending = timedOut
    ? worktreeMessages.setUpTimedOut({ minutes: TIMEOUT_MS / 60_000 })
    : worktreeMessages.setUpFailed({ exitCode: exitCode ?? "none" });
  const tail = output.replaceAll(/\s+/g, " ").trim().slice(-KEPT_OUTPUT_LENGTH);
  throw new OrcaError(
    tail
      ? worktreeMessages.endingWithOutput({ ending, output: tail })
      : worktreeMessages.endingAlone({ ending }),
  );
}
