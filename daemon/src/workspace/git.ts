// Runs git outside the sandbox. Hooks stay off, because an agent can write those that live in the tree.
import { buffer } from "node:stream/consumers";
import { type Environment, OrcaError, definedVariables } from "#protocol";
import { gitMessages } from "#protocol/messages/daemon/git";
import type { Children, DuplexChild } from "../base/children.ts";
import { type Repository, workspaceOf } from "../base/repository.ts";
import { pathOutside, readGit } from "./read-git.ts";

const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  // It would go on in the background, holding locks.
  "maintenance.auto=false",
];
const MAX_CAUSE_LENGTH = 500;
const INSPECTION_LIMITS = { timeoutMs: 120_000, maxOutputBytes: 64 * 1024 * 1024 };
/** Set inside a hook or an alias, and they would point git at another checkout. */
const locationVariable = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;

interface Extras {
  variables?: Environment;
  onStart?: (child: DuplexChild) => void;
}

interface Outcome {
  exitCode: number;
  /** Without the last newline. */
  stdout: string;
  stderr: string;
}

/** The entries of what git prints with `-z`. */
export const entriesOf = (output: string): string[] => output.split("\0").filter(Boolean);

/** In git's own words. */
export function failureOf(command: string | undefined, { stdout, stderr }: Outcome): OrcaError {
  const cause = (stderr.trim() || stdout)
    .replaceAll(/^(fatal|error): |^hint:.*/gm, "")
    .replaceAll(/\s+/g, " ");
  return new OrcaError(
    gitMessages.failed({ command: command ?? "", cause: cause.trim().slice(0, MAX_CAUSE_LENGTH) }),
  );
}

export class Git {
  readonly env: Environment;

  constructor(
    private readonly children: Children,
    env: Environment,
    readonly cwd: string,
    private readonly extras: Extras = {},
  ) {
    const kept = definedVariables(env, (name) => !locationVariable.test(name));
    this.env = {
      ...kept,
      PATH: pathOutside(workspaceOf(cwd), env),
      GIT_TERMINAL_PROMPT: "0",
      GIT_OPTIONAL_LOCKS: "0",
    };
  }

  at(cwd: string): Git {
    return new Git(this.children, this.env, cwd, this.extras);
  }

  with(extras: Extras): Git {
    return new Git(this.children, this.env, this.cwd, { ...this.extras, ...extras });
  }

  /** Its output. A failure is thrown. */
  run(...args: string[]): Promise<string> {
    return this.feed(args, "");
  }

  async feed(args: string[], stdin: string): Promise<string> {
    const outcome = await this.attempt(args, stdin);
    if (outcome.exitCode !== 0) throw failureOf(args[0], outcome);
    return outcome.stdout;
  }

  /** For a question that git answers by failing: then it gives undefined. */
  async ask(args: string[], stdin?: string): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args, stdin);
    return exitCode === 0 ? stdout : undefined;
  }

  /** Asks about a repository whose config an agent can write. Undefined if that is not safe. */
  async inspect(repository: Repository, args: string[]): Promise<string | undefined> {
    const query = { args, env: this.env, ...INSPECTION_LIMITS };
    const result = await readGit(repository, this.children, query);
    return result && !result.truncated ? result.stdout.toString() : undefined;
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask(["rev-parse", "-q", "--verify", "--end-of-options", `${revision}^{commit}`]);
  }

  /** It throws if git was killed, so that nobody takes that for an answer. */
  async attempt(args: string[], stdin?: string): Promise<Outcome> {
    const child = await this.start(args, stdin);
    const [stdout, stderr, { exitCode }] = await Promise.all([
      buffer(child.stdout),
      buffer(child.stderr),
      child.exited,
    ]);
    if (exitCode === null) throw new OrcaError(gitMessages.killed({ command: args[0] ?? "" }));
    return { exitCode, stdout: stdout.toString().replace(/\n$/, ""), stderr: stderr.toString() };
  }

  async start(args: string[], stdin = ""): Promise<DuplexChild> {
    const child = await this.children.open({
      argv: ["git", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args],
      cwd: this.cwd,
      env: { ...this.env, ...this.extras.variables },
    });
    this.extras.onStart?.(child);
    child.stdin.end(stdin);
    return child;
  }
}
