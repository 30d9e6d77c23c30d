// All that an undo must bring back in a folder: its tree, and what git says of each repository in it.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { treeOf } from "./tree.ts";

/** The output of a script. Git looks for no repository above the folder. */
export async function shell(script, cwd, env) {
  const options = { cwd, env: { ...env, GIT_CEILING_DIRECTORIES: dirname(cwd) } };
  return (await promisify(execFile)("bash", ["-c", script], options)).stdout;
}

const QUESTIONS = {
  head: "echo $(<.git/HEAD)",
  refs: "git for-each-ref",
  index: "git ls-files --stage -v",
  stash: "[ ! -e .git/logs/refs/stash ] || git stash list --format='%H %gs'",
  underWay: "shopt -s nullglob; echo .git/{MERGE,CHERRY_PICK,REVERT}_HEA[D] .git/rebase-*/*",
};
const SCRIPT = Object.values(QUESTIONS).join(String.raw`; printf '\0'; `);

/** Flat, so that a difference is easy to name. */
export async function stateOf(root, env) {
  const tree = Object.entries(treeOf(root));
  const state = new Map(tree.map(([path, { mode, content }]) => [path, `${mode} ${content}`]));
  for (const folder of repositoriesIn(root, state)) {
    const answers = (await shell(`exec 2>&1; ${SCRIPT}`, join(root, folder), env)).split("\0");
    for (const [at, name] of Object.keys(QUESTIONS).entries())
      state.set(join(folder, ".git", name), answers[at]);
  }
  return state;
}

const repositoriesIn = (root, state) =>
  [".", ...[...state.keys()].filter((path) => state.get(path).startsWith("40"))].filter((folder) =>
    existsSync(join(root, folder, ".git/HEAD")),
  );

/** What `git fsck` finds wrong. */
export async function damageIn(root, state, env) {
  const check = "git fsck --no-dangling --no-progress 2>&1 | grep -v ^notice: || true";
  const folders = repositoriesIn(root, state);
  return (await Promise.all(folders.map((each) => shell(check, join(root, each), env)))).join("");
}

/** A line for each thing in which two states differ. */
export function differences(actual, expected) {
  const only = (mine = "(nothing)", other = "") => {
    const known = new Set(other.split("\n"));
    const lines = mine.split("\n").filter((line) => !known.has(line));
    return JSON.stringify((lines.join("\n") || mine).slice(0, 400));
  };
  return [...new Set([...actual.keys(), ...expected.keys()])]
    .map((key) => [key, actual.get(key), expected.get(key)])
    .filter(([, is, should]) => is !== should)
    .map(([key, is, should]) => `${key} has ${only(is, should)} for ${only(should, is)}`);
}
