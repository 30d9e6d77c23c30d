// Runs git outside the sandbox. Hooks stay off, because an agent can write those that live in the tree.
import { type Environment, OrcaError, definedVariables } from "#protocol";
import type { Children } from "../base/children.ts";

const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.quotePath=false"];
const MAX_CAUSE_LENGTH = 500;
/** Set inside a hook or an alias, and they would point git at another checkout. */
const locationVariable = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;

export class Git {
  private readonly env: Environment;

  constructor(
    private readonly children: Children,
    env: Environment,
    readonly cwd: string,
  ) {
    const kept = definedVariables(env, (name) => !locationVariable.test(name));
    this.env = { ...kept, GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };
  }

  at(cwd: string): Git {
    return new Git(this.children, this.env, cwd);
  }

  /** Its output, without the last newline. A failure is thrown in git's own words. */
  async run(...args: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await this.spawn(args);
    if (exitCode === 0) return stdout;
    const cause = (stderr.trim() || stdout)
      .replaceAll(/^(fatal|error): |^hint:.*/gm, "")
      .replaceAll(/\s+/g, " ");
    throw new OrcaError(`git ${args[0]} failed: ${cause.trim().slice(0, MAX_CAUSE_LENGTH)}`);
  }

  /** For a question that git answers by failing: then it gives undefined. */
  async ask(args: string[], stdin?: string): Promise<string | undefined> {
    const { exitCode, stdout } = await this.spawn(args, stdin);
    return exitCode === 0 ? stdout : undefined;
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask(["rev-parse", "-q", "--verify", "--end-of-options", `${revision}^{commit}`]);
  }

  private async spawn(args: string[], stdin?: string) {
    const argv = ["git", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
    const { exitCode, stdout, stderr } = await this.children.run({
      argv,
      cwd: this.cwd,
      env: this.env,
      stdin,
    });
    return { exitCode, stdout: stdout.toString().replace(/\n$/, ""), stderr: stderr.toString() };
  }
}
