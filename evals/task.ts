type Files = Record<string, string>;

export interface Task {
  name: string;
  prompt: string;
  /** The repository's first commit. */
  files: Files;
  /** Whatever else the repository needs before the agent starts. */
  prepare?(repo: Repo): void;
  /** Throws, with the reason, unless the task is done. */
  verify(repo: Repo): void;
  /** One way to do the task, by which the tests know that `verify` can pass. */
  solve(repo: Repo): void;
}

export interface Repo {
  path: string;
  read(name: string): string;
  write(files: Files): void;
  /** Replaces a text that the file must hold. */
  edit(name: string, from: string, to: string): void;
  git(...args: string[]): string;
  /** Runs Node.js on the agent's code, which may read the repository and write nothing. */
  node(args: string[], input?: string): { status: number | null; stdout: string; stderr: string };
  /** The value of an expression in which `m` is the module. A `fails(() => …)` in it gives the error's name. */
  value(module: string, expression: string): unknown;
}
