// A task's scratch repository. The agent's code runs in a child process and only reports values:
// what they should be is known here alone, so exiting early or patching `assert` passes nothing.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Repo, Task } from "./task.ts";

const NODE_TIMEOUT_MS = 20_000;
const RESULT = "\nresult: ";
const PACKAGE = `{ "type": "module", "scripts": { "test": "node --test" } }\n`;

const knows = (flag: string) => process.allowedNodeEnvironmentFlags.has(flag);
const confinement = [
  knows("--permission") ? "--permission" : "--experimental-permission",
  ...(knows("--allow-net") ? ["--allow-net"] : []),
  "--no-warnings",
];

function repoAt(path: string): Repo {
  const repo: Repo = {
    path,
    read: (name) => readFileSync(join(path, name), "utf8"),
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        const file = join(path, name);
        mkdirSync(dirname(file), { recursive: true });
        // A verifier writes outside the sandbox, so it follows no link that the agent made.
        assert.ok(realpathSync(dirname(file)) === dirname(file), `${name} is behind a link`);
        rmSync(file, { force: true });
        writeFileSync(file, content);
      }
    },
    edit(name, from, to) {
      const text = repo.read(name);
      assert.ok(text.includes(from), `${name} does not hold ${from}`);
      repo.write({ [name]: text.split(from).join(to) });
    },
    // The user's own settings, such as signing and hooks, have no place in a fixture.
    git: (...args) =>
      execFileSync("git", ["-c", "core.fsmonitor=false", ...args], {
        cwd: path,
        env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" },
        encoding: "utf8",
        stdio: "pipe",
      }),
    node: (args, input) =>
      spawnSync(process.execPath, [...confinement, `--allow-fs-read=${path}`, ...args], {
        cwd: path,
        env: {},
        input,
        encoding: "utf8",
        timeout: NODE_TIMEOUT_MS,
        killSignal: "SIGKILL",
      }),
    value(module, expression) {
      const script = `
        const m = await import("./${module}");
        const fails = async (run) => { try { await run(); } catch (error) { return error.name; } };
        const json = JSON.stringify(${expression});
        process.stdout.write(${JSON.stringify(RESULT)} + json, () => process.exit());`;
      const { stdout, stderr } = repo.node(["--input-type=module"], script);
      const why = /^\w*Error.*/m.exec(stderr)?.[0] ?? "it gave no result";
      assert.ok(stdout.includes(RESULT), `${module}: ${why}`);
      return JSON.parse(stdout.slice(stdout.lastIndexOf(RESULT) + RESULT.length));
    },
  };
  return repo;
}

/** Sets the task up in a new folder, which is gone once `use` has ended. */
export async function withRepo<Result>(
  task: Task,
  use: (repo: Repo) => Result | Promise<Result>,
): Promise<Result> {
  const repo = repoAt(realpathSync(mkdtempSync(join(tmpdir(), "orca-eval-"))));
  try {
    repo.write({ "package.json": PACKAGE, ...task.files });
    repo.git("init", "-qb", "main");
    repo.git("config", "user.name", "Orca eval");
    repo.git("config", "user.email", "eval@example.com");
    repo.git("config", "commit.gpgsign", "false");
    repo.git("add", "-A");
    repo.git("commit", "-qm", "Start");
    task.prepare?.(repo);
    return await use(repo);
  } finally {
    rmSync(repo.path, { recursive: true, force: true });
  }
}

/** Why the task is not done, or undefined if it is. */
export function faultOf(task: Task, repo: Repo): string | undefined {
  try {
    task.verify(repo);
    return undefined;
  } catch (error) {
    if (error instanceof assert.AssertionError && error.generatedMessage)
      return `got ${JSON.stringify(error.actual)}, expected ${JSON.stringify(error.expected)}`;
    return error instanceof Error ? error.message : String(error);
  }
}
