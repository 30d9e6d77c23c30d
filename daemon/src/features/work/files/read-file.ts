import Type from "typebox";
import { isImageFile, readImageFile } from "#protocol";
import { count, optional, text } from "#protocol/wire/schema";
import { ToolError } from "../../../base/tool-error.ts";
import { type ToolResult, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { statIfAny } from "../../../workspace/file.ts";
import { isNamedPdf, isPdf } from "../../../workspace/pdf.ts";
import { intendedPath, missingFile, withRealName } from "./intended-path.ts";
import { authorisedPath, nameOf, pathIntent } from "./paths.ts";
import { readNotebook } from "./read-notebook.ts";
import { readPdf } from "./read-pdf.ts";
import { type Range, type Reading, showLines } from "./read-text.ts";
import { markSeen } from "./seen.ts";

async function readByKind(turn: Turn, path: string, range: Range): Promise<Reading> {
  const name = nameOf(turn, path);
  const stats = await statIfAny(path);
  if (!stats) throw missingFile(turn, path);
  if (stats.isFile() && (await isPdf(path))) return readPdf(turn, path, stats.size, range);
  if (range.pages) {
    throw new ToolError(
      `${name} is not a PDF, so it has no pages. Use offset and limit, which count lines.`,
    );
  }
  if (isImageFile(path)) {
    const id = await turn.images.add(readImageFile(path), name);
    return { output: `${name} is an image.`, images: [id] };
  }
  if (stats.isFile() && /\.ipynb$/i.test(path)) return readNotebook(turn, path, stats.size, range);
  const reading = await showLines(turn, path, range);
  if (!stats.isFile() || !isNamedPdf(path)) return reading;
  const remark = `[${name} is not a PDF, despite its name. It may be a failed download, or a pointer for \`git lfs pull\`.]`;
  return { ...reading, output: `${remark}\n${reading.output}` };
}

export async function readFile(turn: Turn, path: string, range: Range): Promise<ToolResult> {
  const { digest, part, ...result } = await readByKind(turn, path, range);
  if (digest) markSeen(turn, path, digest, part);
  return result;
}

export const readFileTool = defineTool({
  name: "read_file",
  description:
    "Read a text file, image, PDF or notebook. Each line of text is shown after its number and a tab.",
  parameters: Type.Object({
    path: text(),
    offset: optional(Type.Integer({ description: "First line, from 1; negative from the end" })),
    limit: optional(count("Lines")),
    pages: optional(text("Of a PDF, as in 1-3,7")),
  }),
  listed: true,
  concurrent: true,
  intent: ({ path }, turn) => pathIntent("read", turn, intendedPath(turn, path)),
  async run(call) {
    const { turn, args } = call;
    const path = authorisedPath(call);
    // Some models fill in every parameter, with an empty value for those that they do not mean.
    const result = await readFile(turn, path, {
      offset: args.offset || undefined,
      limit: args.limit || undefined,
      pages: args.pages?.trim() || undefined,
    });
    return withRealName(turn, args.path, path, result);
  },
});
