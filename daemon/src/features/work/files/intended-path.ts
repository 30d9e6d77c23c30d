// From the path that a model typed to the file that it meant.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import fuzzysort from "fuzzysort";
import { OrcaError } from "#protocol";
import { namesIn } from "../../../base/files.ts";
import { ToolError } from "../../../base/tool-error.ts";
import type { ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { lookAlikesOf, spelledOut } from "../../../workspace/look-alike-paths.ts";
import { nameOf, resolvePath } from "./paths.ts";

/** A real path: that of `given`, or of its only look-alike. It is this that the policy must judge. */
export function intendedPath(turn: Turn, given: string): string {
  const path = resolvePath(turn, given);
  const [only, another] = existsSync(path) ? [] : lookAlikesOf(path, turn.cwd);
  return only && !another ? only : path;
}

/** Tells the model when `path` stands in for what it typed, since a command needs the real name. */
export function withRealName(
  turn: Turn,
  given: string,
  path: string,
  result: ToolResult,
): ToolResult {
  if (resolvePath(turn, given) === path) return result;
  const remark = `[The real name has other characters: ${spelledOut(nameOf(turn, path))}]`;
  return { ...result, output: `${remark}\n${result.output}` };
}

const namesLike = (turn: Turn, path: string) =>
  lookAlikesOf(path, turn.cwd).map((each) => spelledOut(nameOf(turn, each)));

/** For a new file, which the model may take for the one that it read under this name. */
export function remarkOnTwins(turn: Turn, path: string): string {
  const twins = namesLike(turn, path).join(", ");
  return twins && ` It is a new file: ${twins} only looks like it, and is unchanged.`;
}

function adviceOn(turn: Turn, path: string): string {
  const lookAlikes = namesLike(turn, path);
  if (lookAlikes.length > 0)
    return `Give the exact name of the one that you mean:\n${lookAlikes.join("\n")}`;
  if (nameOf(turn, path).includes("*"))
    return "A path has no wildcards: give those to glob as pattern, or to grep as glob.";
  const stem = basename(path).replace(/(?<=.)\.[^.]*$/, "");
  const similar = fuzzysort
    .go(stem, namesIn(dirname(path)), { limit: 3 })
    .map(({ target }) => target);
  return similar.length > 0
    ? `In that folder: ${similar.join(", ")}`
    : "Look for it by name with glob.";
}

export const missingFile = (turn: Turn, path: string): OrcaError =>
  new ToolError(`${nameOf(turn, path)} does not exist. ${adviceOn(turn, path)}`);
