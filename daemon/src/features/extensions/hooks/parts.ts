// A hook for `edit` or `write_file` knows one change to one file, so it is shown a call in such parts.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isTable } from "../../../config/toml.ts";
import type { TextChange, ToolCall } from "../../../tools/tool.ts";
import { type Hook, names } from "./catalog.ts";

/** What one run of a hook is told. */
export interface Part {
  name: string;
  args: unknown;
  target: string;
  /** Absent when it is the call as it was made. */
  change?: TextChange;
}

/** As the tool that would make the change, or else as the one that the hook knows. */
function partOf(hook: Hook, change: TextChange): Part {
  const { target, isWhole, ...edit } = change;
  const isWrite = isWhole ? names(hook.tool, "write_file") : !names(hook.tool, "edit");
  return isWrite
    ? { name: "write_file", args: { path: edit.path, content: edit.new_text }, target, change }
    : { name: "edit", args: edit, target, change };
}

function partsOf(hook: Hook, call: ToolCall, select: (all: TextChange[]) => TextChange[]): Part[] {
  const { tool, args, intent, turn } = call;
  const whole = { name: tool.name, args, target: intent.target };
  if (!tool.textChanges || !["edit", "write_file"].some((name) => names(hook.tool, name)))
    return [whole];
  const parts = select(tool.textChanges(args, turn)).map((change) => partOf(hook, change));
  return tool.name !== "edit" && names(hook.tool, tool.name) ? [whole, ...parts] : parts;
}

export const partsBefore = (hook: Hook, call: ToolCall): Part[] =>
  partsOf(hook, call, (all) => all);

function joined(first: TextChange, next: TextChange): TextChange {
  const both = (key: "old_text" | "new_text") => `${first[key]}\n${next[key]}`;
  return { ...first, old_text: both("old_text"), new_text: both("new_text") };
}

/** One for each file, since such a hook is often a formatter. That would fail on a deleted file. */
export const partsAfter = (hook: Hook, call: ToolCall): Part[] =>
  partsOf(hook, call, (all) =>
    [...new Set(all.map(({ path }) => path))]
      .filter((path) => call.tool.name === "edit" || existsSync(resolve(call.turn.cwd, path)))
      .map((path) => all.filter((change) => change.path === path).reduce(joined)),
  );

/** The change that a hook's arguments for a part stand for. Undefined if they lack something. */
export function changeFrom(name: string, args: unknown, old: TextChange): TextChange | undefined {
  if (!isTable(args)) return undefined;
  const given = name === "edit" ? args : { ...old, path: args.path, new_text: args.content };
  const { path, old_text, new_text, replace_all } = given;
  if (typeof path !== "string" || typeof old_text !== "string" || typeof new_text !== "string")
    return undefined;
  return { ...old, path, old_text, new_text, replace_all: replace_all === true || undefined };
}
