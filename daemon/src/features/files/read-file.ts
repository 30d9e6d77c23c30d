import { readdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import fuzzysort from "fuzzysort";
import Type from "typebox";
import { OrcaError, isImageFile, readImageFile } from "#protocol";
import { count, optional, text } from "#protocol/schema";
import { namesIn } from "../../base/files.ts";
import { MAX_RESULT_BYTES, type ToolResult, defineTool } from "../../tools/tool.ts";
import type { Turn } from "../../turn/turn.ts";
import { requireRegularFile, statIfAny } from "../../workspace/file.ts";
import { readPage } from "../../workspace/page.ts";
import { authorisedPath, nameOf, pathIntent } from "./paths.ts";
import { markSeen } from "./seen.ts";

/** Leaves room for the line that says how to go on. */
export const MAX_PAGE_BYTES = MAX_RESULT_BYTES - 1000;
const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const MAX_ENTRIES = 200;

export function missingFile(turn: Turn, path: string): OrcaError {
  const stem = basename(path).replace(/(?<=.)\.[^.]*$/, "");
  const similar = fuzzysort
    .go(stem, namesIn(dirname(path)), { limit: 3 })
    .map(({ target }) => target);
  const hint = similar.length > 0 ? ` In that folder: ${similar.join(", ")}` : "";
  return new OrcaError(`${nameOf(turn, path)} does not exist.${hint}`);
}

async function describeFolder(name: string, path: string): Promise<ToolResult> {
  const entries = await readdir(path, { withFileTypes: true });
  const names = entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).sort();
  const truncated = names.length > MAX_ENTRIES;
  const heading = `${name} is a folder with ${names.length} entries${truncated ? ". The first" : ""}:`;
  return { output: [heading, ...names.slice(0, MAX_ENTRIES)].join("\n"), truncated };
}

/** Some numbered lines of a file, and how to get the rest. */
export async function showLines(
  turn: Turn,
  path: string,
  { offset = 1, limit = MAX_LINES }: { offset?: number; limit?: number },
): Promise<ToolResult & { digest?: string }> {
  const name = nameOf(turn, path);
  const stats = await statIfAny(path);
  if (!stats) throw missingFile(turn, path);
  if (stats.isDirectory()) return describeFolder(name, path);
  requireRegularFile(name, stats);
  turn.secrets.learnFrom([path]);

  const page = await readPage(path, {
    offset,
    limit,
    maxBytes: MAX_PAGE_BYTES,
    maxLineLength: limit === 1 ? MAX_PAGE_BYTES : MAX_LINE_LENGTH,
    mask: (lines) => turn.secrets.mask(lines),
    signal: turn.signal,
  });
  const { lines, totalLines, digest } = page;
  if (page.isBinary) return { output: `${name} is a binary file of ${stats.size} bytes.` };
  if (totalLines === 0) return { output: `${name} is empty.`, digest };
  if (lines.length === 0) throw new OrcaError(`${name} ends at line ${totalLines}.`);

  const next = offset + lines.length;
  const size = totalLines === undefined ? `a file of ${stats.size} bytes` : totalLines;
  const remarks = [
    page.hasMore && `Lines ${offset}-${next - 1} of ${size}. Go on with offset=${next}.`,
    page.hasCutLines && `Long lines are cut${limit === 1 ? "." : "; limit=1 shows more of one."}`,
  ].filter(Boolean);
  const truncated = remarks.length > 0;
  return {
    output: [...lines, ...(truncated ? [`[${remarks.join(" ")}]`] : [])].join("\n"),
    truncated,
    digest,
  };
}

export async function readFile(
  turn: Turn,
  path: string,
  range: { offset?: number; limit?: number },
): Promise<ToolResult> {
  if (isImageFile(path)) {
    const name = nameOf(turn, path);
    const id = await turn.images.add(readImageFile(path), name);
    return { output: `${name} is an image.`, images: [id] };
  }
  const { digest, ...result } = await showLines(turn, path, range);
  if (digest) markSeen(turn, path, digest);
  return result;
}

export const readFileTool = defineTool({
  name: "read_file",
  description: "Read a text file or an image. Each line is shown after its number and a tab.",
  parameters: Type.Object({
    path: text(),
    offset: optional(count("First line, from 1")),
    limit: optional(count("Lines")),
  }),
  listed: true,
  concurrent: true,
  intent: ({ path }, turn) => pathIntent("read", turn, path),
  run: (call) =>
    readFile(call.turn, authorisedPath(call), {
      offset: call.args.offset || undefined,
      limit: call.args.limit || undefined,
    }),
});
