import { against, nameFrom, realPathOf } from "../../../base/real-path.ts";
import { ToolError } from "../../../base/tool-error.ts";
import type { Intent } from "../../../policy/intent.ts";
import { expandHome, placesOf } from "../../../policy/places.ts";
import type { ToolCall } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";

export function resolvePath(turn: Turn, path: string): string {
  if (path.includes("\0")) throw new ToolError("A path cannot hold a NUL character. Leave it out.");
  return realPathOf(against(turn.cwd, expandHome(path, placesOf(turn).home)));
}

/** A real path as it is shown: from the working folder if it lies inside. */
export const nameOf = (turn: Turn, path: string): string => nameFrom(turn.cwd, path);

export function pathIntent(action: "read" | "write", turn: Turn, path: string): Intent {
  const real = resolvePath(turn, path);
  return { action, target: nameOf(turn, real), paths: [real] };
}

/** The path that was authorised, which a link made during the wait for approval must not redirect. */
export function authorisedPath({ intent }: ToolCall): string {
  const [path] = intent.paths ?? [];
  if (path === undefined || realPathOf(path) !== path) {
    throw new ToolError(`${intent.target} now leads somewhere else. Make the call again.`);
  }
  return path;
}

export function requireFileName(path: string): string {
  if (!path.endsWith("/")) return path;
  throw new ToolError(`${path} names a folder, not a file. Add the file's name.`);
}
