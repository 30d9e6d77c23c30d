import Type, { type Static } from "typebox";
import { OrcaError } from "#protocol";
import { text } from "#protocol/schema";
import { encodeLike } from "../../base/encoding.ts";
import { decodeText } from "../../base/text.ts";
import { type ToolCall, defineTool } from "../../tools/tool.ts";
import { isBinary, isLossy } from "../../workspace/file.ts";
import { type Target, changesFile, refuseMasks } from "./change.ts";
import { pathIntent } from "./paths.ts";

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

function planWrite(
  { args: { content } }: ToolCall<Static<typeof parameters>>,
  { name, bytes: old, isStale }: Target,
) {
  refuseMasks(content);
  if (isStale) {
    throw new OrcaError(
      `${name} has changed since you last saw it, so it was not overwritten. Read it again and keep those changes.`,
    );
  }
  if (old && isLossy(old) && content.includes("\uFFFD")) {
    throw new OrcaError(
      `${name} has bytes that are not UTF-8, and writing \uFFFD would destroy them. Use edit, which keeps them.`,
    );
  }
  const bytes = old && !isBinary(old) ? inFormOf(old, content) : Buffer.from(content);
  return { bytes, summary: `${old ? "Replaced" : "Created"} ${name} (${bytes.length} bytes).` };
}

export const writeFileTool = defineTool({
  name: "write_file",
  description: "Create a file and its folders, or replace all of a file.",
  parameters,
  listed: true,
  intent({ path }, turn) {
    if (path.endsWith("/")) throw new OrcaError(`${path} names a folder, not a file.`);
    return pathIntent("write", turn, path);
  },
  ...changesFile(planWrite),
});
