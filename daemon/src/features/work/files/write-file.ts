import Type, { type Static } from "typebox";
import { text } from "#protocol/wire/schema";
import { encodeLike } from "../../../base/encoding.ts";
import { decodeText } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { type ToolCall, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { isBinary, isLossy } from "../../../workspace/file.ts";
import { type Target, changesFiles, readTarget, refuseMasks } from "./change.ts";
import { remarkOnTwins } from "./intended-path.ts";
import { authorisedPath, pathIntent, requireFileName } from "./paths.ts";
import { firstUnseenLine, isKnownFromCommands } from "./seen.ts";

const parameters = Type.Object({ path: text(), content: text() });

/** The model is shown neither a file's encoding nor its line ends, so it cannot be left to keep them. */
function inFormOf(old: Buffer, content: string): Buffer {
  const oldText = decodeText(old);
  const usesCrlf = oldText.includes("\r\n") && !/(?<!\r)\n/.test(oldText);
  return encodeLike(
    old,
    usesCrlf && !content.includes("\r") ? content.replaceAll("\n", "\r\n") : content,
  );
}

export const isBlank = (bytes: Buffer | undefined): boolean => !bytes || !decodeText(bytes).trim();

/** Throws if replacing all of a file would lose content that the model does not know. */
export async function requireKnown(turn: Turn, { path, name, bytes, view }: Target): Promise<void> {
  if (
    !bytes ||
    view === "current" ||
    isBlank(bytes) ||
    (await isKnownFromCommands(turn, path, bytes))
  )
    return;
  if (isBinary(bytes)) {
    throw new ToolError(
      `${name} is a binary file that you have not read, so it was not overwritten. If it must go, delete it first.`,
    );
  }
  if (view === "partial") {
    throw new ToolError(
      `You have read only a part of ${name}, so it was not overwritten. Read on from offset=${firstUnseenLine(turn, path)}, or change a part with edit. If none of it is wanted, delete it first.`,
    );
  }
  throw new ToolError(
    view === "stale"
      ? `${name} has changed since you last saw it, so it was not overwritten. Read it again and keep those changes.`
      : `${name} exists and you have not read it, so it was not overwritten. Read it first with read_file, or change a part with edit.`,
  );
}

/** The bytes that give a file this content, or the reason that it must not be overwritten. */
export async function wholeContent(turn: Turn, target: Target, content: string): Promise<Buffer> {
  const { name, bytes: old } = target;
  refuseMasks(content);
  if (old && isLossy(old) && content.includes("\uFFFD")) {
    throw new ToolError(
      `${name} has bytes that are not UTF-8, and writing \uFFFD would destroy them. Use edit, which keeps them.`,
    );
  }
  const bytes = old && !isBinary(old) ? inFormOf(old, content) : Buffer.from(content);
  if (!old?.equals(bytes)) await requireKnown(turn, target);
  return bytes;
}

async function planWrite(call: ToolCall<Static<typeof parameters>>) {
  const target = await readTarget(call.turn, authorisedPath(call));
  const bytes = await wholeContent(call.turn, target, call.args.content);
  const twins = target.bytes ? "" : remarkOnTwins(call.turn, target.path);
  return {
    changes: [{ target, bytes, isKnown: true }],
    summary: `${target.bytes ? "Replaced" : "Created"} ${target.name} (${bytes.length} bytes).${twins}`,
  };
}

export const writeFileTool = defineTool({
  name: "write_file",
  description: "Create a file and its folders, or replace all of one that you have read.",
  parameters,
  listed: true,
  intent: ({ path }, turn) => pathIntent("write", turn, requireFileName(path)),
  ...changesFiles(planWrite),
});
