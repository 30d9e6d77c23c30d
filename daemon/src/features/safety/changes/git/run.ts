// Runs git's plumbing, outside the sandbox. None of these commands applies a filter or runs a hook.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Environment } from "#protocol";
import type { Children } from "../../../../base/children.ts";
import { inertGit } from "../../../../workspace/read-git.ts";

const TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

export class Git {
  constructor(
    private readonly children: Children,
    public env: Environment,
    private readonly workspace: string,
  ) {}

  /** The output, or nothing if git failed or is not installed. `fine` is an exit code that is no failure. */
  async read(
    gitDir: string,
    args: string[],
    stdin?: string,
    fine = 0,
  ): Promise<string | undefined> {
    const limits = { timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
    const result = await this.children
      .run({ ...this.spec(gitDir, args), stdin, ...limits })
      .catch(() => undefined);
    const isGood = result && !result.truncated && [0, fine].includes(result.exitCode ?? -1);
    return isGood ? result.stdout.toString() : undefined;
  }

  /** For output of any size. */
  async toFile(gitDir: string, args: string[], stdin: string, file: string): Promise<void> {
    const child = await this.children.open(this.spec(gitDir, args));
    child.stderr.resume();
    child.stdin.on("error", () => {}).end(stdin);
    await pipeline(child.stdout, createWriteStream(file, { mode: 0o600 }));
    await child.exited;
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
