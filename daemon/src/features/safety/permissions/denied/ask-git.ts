// Questions to git about denied and hidden files. They read objects and the index, and never run a filter.
import { relative } from "node:path";
import type { Children, RunResult } from "../../../../base/children.ts";
import { isWithin } from "../../../../base/real-path.ts";
import { type Repository, repositoryAt } from "../../../../base/repository.ts";
import { type WorkspaceSetup, placesOf } from "../../../../policy/places.ts";
import { inertGit } from "../../../../workspace/read-git.ts";
import { denialsOf, isDenied } from "./rules.ts";

const LIMITS = { timeoutMs: 60_000, maxOutputBytes: 64 * 1024 * 1024, stopWhenFull: true };

export interface Asker extends Repository {
  /** `lines` are its input. */
  ask(args: string[], lines?: string[], timeoutMs?: number): Promise<RunResult>;
}

export function askerOf(
  setup: WorkspaceSetup,
  children: Children,
  folder = placesOf(setup).workspace,
): Asker | undefined {
  const repository = repositoryAt(folder);
  if (!repository) return undefined;
  const { gitDir, root } = repository;
  const place = [`--git-dir=${gitDir}`, `--work-tree=${root}`, "--no-replace-objects"];
  const ask: Asker["ask"] = (args, lines = [], timeoutMs = LIMITS.timeoutMs) => {
    const stdin = lines.map((line) => `${line}\n`).join("");
    const spec = inertGit([...place, ...args], setup.env, placesOf(setup).workspace);
    return children.run({ ...spec, ...LIMITS, cwd: root, stdin, timeoutMs });
  };
  return { ...repository, ask };
}

export const isWhole = ({ exitCode, truncated }: RunResult): boolean =>
  exitCode === 0 && !truncated;

export const literally = (name: string): string => `:(literal)${name}`;

/** Pathspecs that take in at least all that the deny rules cover in the repository. */
export function deniedPathspecs(setup: WorkspaceSetup, { root: top }: Repository): string[] {
  if (isDenied(setup, top)) return ["."];
  const specs = denialsOf(setup)
    .flatMap(({ areas }) => areas)
    .flatMap(({ root, word }) => {
      if (isWithin(root, top) && root !== top) return literally(relative(top, root));
      if (!isWithin(top, root)) return [];
      return top.toLowerCase().includes(word) && root !== top ? "." : `:(icase)*${word}*`;
    });
  return [...new Set(specs)];
}
