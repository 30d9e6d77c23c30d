import { readdir } from "node:fs/promises";
import { ToolError } from "../../../base/tool-error.ts";
import { MAX_RESULT_BYTES, type ToolResult } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { requireRegularFile, statIfAny } from "../../../workspace/file.ts";
import { readPage } from "../../../workspace/page.ts";
import { missingFile } from "./intended-path.ts";
import { nameOf } from "./paths.ts";
import type { Part } from "./seen.ts";

/** Leaves room for the line that says how to go on. */
export const MAX_PAGE_BYTES = MAX_RESULT_BYTES - 1000;
const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const MAX_ENTRIES = 200;

export interface Range {
  /** The first line: from 1, or from the end if negative. */
  offset?: number;
  limit?: number;
  pages?: string;
}

/** With the digest of the file's bytes, if all of them were read, and the part that is shown. */
export type Reading = ToolResult & { digest?: string; part?: Part };

async function describeFolder(name: string, path: string, range: Range): Promise<ToolResult> {
  const { offset = 1, limit = MAX_ENTRIES } = range;
  const entries = await readdir(path, { withFileTypes: true });
  const names = entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).sort();
  const start = offset < 0 ? Math.max(0, names.length + offset) : offset - 1;
  const end = start + Math.min(limit, MAX_ENTRIES);
  const truncated = end < names.length;
  const heading = `${name} is a folder with ${names.length} entries:`;
  const advice = truncated ? [`[Go on with offset=${end + 1}, or use glob.]`] : [];
  return { output: [heading, ...names.slice(start, end), ...advice].join("\n"), truncated };
}

/** Some numbered lines of a file, and how to get the rest. */
export async function showLines(
  turn: Turn,
  path: string,
  { offset = 1, limit = MAX_LINES }: Range,
  tidy = (lines: string) => lines,
): Promise<Reading> {
  const name = nameOf(turn, path);
  const stats = await statIfAny(path);
  if (!stats) throw missingFile(turn, path);
  if (stats.isDirectory()) return describeFolder(name, path, { offset, limit });
  requireRegularFile(name, stats);
  turn.secrets.learnFrom([path]);

  const request = {
    limit,
    maxBytes: MAX_PAGE_BYTES,
    maxLineLength: limit === 1 ? MAX_PAGE_BYTES : MAX_LINE_LENGTH,
    mask: (lines: string) => turn.secrets.mask(tidy(lines)),
    signal: turn.signal,
  };
  if (offset < 0) {
    const { totalLines = 0 } = await readPage(path, { ...request, offset: Infinity });
    offset = Math.max(1, totalLines + offset + 1);
  }
  const page = await readPage(path, { ...request, offset });
  const { lines, totalLines, digest } = page;
  if (page.isBinary)
    return {
      output: `${name} is a binary file of ${stats.size} bytes. To look inside, use a command in bash.`,
    };
  if (totalLines === 0) return { output: `${name} is empty.`, digest };
  if (lines.length === 0)
    throw new ToolError(`${name} ends at line ${totalLines}. Give a smaller offset.`);

  const next = offset + lines.length;
  const size = totalLines === undefined ? `a file of ${stats.size} bytes` : totalLines;
  const remarks = [
    page.hasMore && `Lines ${offset}-${next - 1} of ${size}. Go on with offset=${next}.`,
    page.hasCutLines && `Long lines are cut${limit === 1 ? "." : "; limit=1 shows more of one."}`,
  ].filter(Boolean);
  const truncated = remarks.length > 0;
  return {
    output: [...lines, ...(truncated ? [`[${remarks.join(" ")}]`] : [])].join("\n"),
    details: { kind: "read", lines: lines.length },
    truncated,
    digest,
    part: { from: offset, to: page.hasMore ? next : undefined },
  };
}
