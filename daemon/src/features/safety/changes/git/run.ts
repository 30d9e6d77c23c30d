// Runs git's plumbing, outside the sandbox. None of these commands applies a filter or runs a hook.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Environment } from "#protocol";
import type { Children, RunSpec } from "../../../../base/children.ts";
import type { Repository } from "../../../../base/repository.ts";
import { inertGit } from "../../../../workspace/read-git.ts";

const TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

export class Git {
  constructor(
    readonly children: Children,
    public env: Environment,
    private readonly workspace: string,
  ) {}

  /** The output, or nothing if git failed or is not installed. `fine` is an exit code that is no failure. */
  read(gitDir: string, args: string[], stdin?: string, fine = 0): Promise<string | undefined> {
    return this.outputOf({ ...this.spec(gitDir, args), stdin }, fine);
  }

  /** Likewise for a look at a checkout, with an index that is not its own. */
  readWith(
    index: string,
    { gitDir, root }: Repository,
    args: string[],
  ): Promise<string | undefined> {
    const { argv, env } = this.spec(gitDir, [`--work-tree=${root}`, ...args]);
    return this.outputOf({ argv, env: { ...env, GIT_INDEX_FILE: index }, cwd: root });
  }

  /** For output of any size. */
  async toFile(gitDir: string, args: string[], stdin: string, file: string): Promise<void> {
    const child = await this.children.open(this.spec(gitDir, args));
    child.stderr.resume();
    child.stdin.on("error", () => {}).end(stdin);
    await pipeline(child.stdout, createWriteStream(file, { mode: 0o600 }));
    await child.exited;
  }

  private async outputOf(spec: RunSpec, fine = 0): Promise<string | undefined> {
    const limits = { timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
    const result = await this.children.run({ ...spec, ...limits }).catch(() => undefined);
    const isGood = result && !result.truncated && [0, fine].includes(result.exitCode ?? -1);
    return isGood ? result.stdout.toString() : undefined;
  }

  private spec(gitDir: string, args: string[]) {
    return {
      ...inertGit(
        [`--git-dir=${gitDir}`, "--no-replace-objects", ...args],
        this.env,
        this.workspace,
      ),
      cwd: "/",
    };
  }
}
