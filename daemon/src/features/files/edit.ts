import Type, { type Static } from "typebox";
import { OrcaError } from "#protocol";
import { flag, optional, text } from "#protocol/schema";
import { mayReadUnasked } from "../../policy/visibility.ts";
import { type ToolCall, defineTool } from "../../tools/tool.ts";
import { isBinary, isLossy } from "../../workspace/file.ts";
import { splice } from "../../workspace/splice.ts";
import { type Target, changesFile, refuseMasks } from "./change.ts";
import { pathIntent } from "./paths.ts";
import { missingFile, showLines } from "./read-file.ts";

const parameters = Type.Object({
  path: text(),
  old_text: text(),
  new_text: text(),
  replace_all: optional(flag()),
});
type Call = ToolCall<Static<typeof parameters>>;

const MAX_NEAREST_LINES = 40;

async function describeMiss(
  { turn, args }: Call,
  target: Target,
  nearestLine?: number,
): Promise<string> {
  const parts = [`old_text was not found in ${target.name}.`];
  if (target.isStale) parts.push("The file has changed since you read it.");
  if (target.bytes && isLossy(target.bytes)) {
    parts.push("It has bytes that are not UTF-8, shown as \uFFFD. Quote only text between them.");
  }
  if (nearestLine !== undefined && mayReadUnasked(turn, target.path)) {
    const limit = Math.min(args.old_text.split("\n").length + 2, MAX_NEAREST_LINES);
    const { output } = await showLines(turn, target.path, {
      offset: Math.max(1, nearestLine - 1),
      limit,
    });
    parts.push(`The nearest text:\n${output}`);
  }
  return parts.join(" ");
}

async function planEdit(call: Call, target: Target) {
  const { old_text: oldText, new_text: newText, replace_all: replaceAll } = call.args;
  const { name, bytes } = target;
  refuseMasks(newText);
  if (!bytes) throw missingFile(call.turn, target.path);
  if (isBinary(bytes)) throw new OrcaError(`${name} is a binary file.`);
  if (oldText === "")
    throw new OrcaError("old_text is empty. To write a whole file, use write_file.");
  if (oldText === newText) throw new OrcaError("old_text and new_text are the same.");

  const result = splice(bytes, { oldText, newText, replaceAll });
  if (result.kind === "missed")
    throw new OrcaError(await describeMiss(call, target, result.nearestLine));
  if (result.kind === "ambiguous") {
    const advice = replaceAll
      ? "replace_all needs the exact whitespace"
      : "Quote more of the text around one, or set replace_all";
    throw new OrcaError(
      `old_text matches ${result.count} places in ${name}, at lines ${result.lines.join(", ")}. ${advice}.`,
    );
  }
  const where = result.count === 1 ? `at line ${result.line}` : `in ${result.count} places`;
  const remark = result.isLoose ? " old_text differed in whitespace; the file's own was kept." : "";
  return { bytes: result.bytes, summary: `Edited ${name} ${where}.${remark}` };
}

export const editTool = defineTool({
  name: "edit",
  description: "Replace old_text, which must occur once unless replace_all, with new_text.",
  parameters,
  listed: true,
  intent: ({ path }, turn) => pathIntent("write", turn, path),
  ...changesFile(planEdit),
});
