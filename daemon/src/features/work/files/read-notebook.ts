import { readFile } from "node:fs/promises";
import { messageOf } from "#protocol";
import { decodeText } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import type { Turn } from "../../../turn/turn.ts";
import { digestOf } from "../../../workspace/file.ts";
import { cellsOf, sectionsOf, withoutBase64 } from "../../../workspace/notebook-cells.ts";
import { excerptOf } from "../../../workspace/sections.ts";
import { nameOf } from "./paths.ts";
import { MAX_PAGE_BYTES, type Range, type Reading, showLines } from "./read-text.ts";

/** Parsing holds up the daemon's other sessions. */
const MAX_MEGABYTES = 32;

export async function readNotebook(
  turn: Turn,
  path: string,
  size: number,
  range: Range,
): Promise<Reading> {
  const name = nameOf(turn, path);
  const asText = async (why: string) => {
    const reading = await showLines(turn, path, range, withoutBase64);
    return { ...reading, output: `[${name} ${why}, so it is shown as text.]\n${reading.output}` };
  };
  if (size > MAX_MEGABYTES * 2 ** 20)
    return asText(`is over the limit of ${MAX_MEGABYTES} MiB for a notebook`);

  const bytes = await readFile(path);
  let cells;
  try {
    cells = cellsOf(decodeText(bytes));
  } catch (error) {
    // JSON's message may quote a piece of the file, too short for a secret in it to be recognised.
    const cause = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    return asText(`is not a valid notebook (${cause})`);
  }
  const digest = digestOf(bytes);
  if (cells.length === 0) return { output: `${name} is a notebook with no cells.`, digest };

  const sections = () => sectionsOf(cells, (text) => turn.secrets.mask(text));
  const countLines = () => [...sections()].reduce((sum, { lines }) => sum + lines.length, 0);
  let { offset = 1 } = range;
  if (offset < 0) offset = Math.max(1, countLines() + offset + 1);
  const { text, rest } = excerptOf(sections(), { ...range, offset, maxBytes: MAX_PAGE_BYTES });
  if (!text) {
    throw new ToolError(
      `Shown by cell, ${name} ends at line ${countLines()}. The lines of its JSON, which grep gives, do not apply. Give a smaller offset, or none.`,
    );
  }
  const part = { from: offset, to: rest && rest.linesOfAll + 1 };
  if (!rest) return { output: text, digest, part };
  const remark = `[Cell ${rest.number} of ${cells.length} is next. Go on with offset=${part.to}.]`;
  return { output: `${text}\n${remark}`, truncated: true, digest, part };
}
