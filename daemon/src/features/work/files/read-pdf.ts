import { OrcaError, messageOf } from "#protocol";
import { ToolError } from "../../../base/tool-error.ts";
import type { Turn } from "../../../turn/turn.ts";
import { formatPageRanges, pagesBetween, parsePageRanges } from "../../../workspace/page-ranges.ts";
import { extractPdfText } from "../../../workspace/pdf.ts";
import { excerptOf } from "../../../workspace/sections.ts";
import { nameOf } from "./paths.ts";
import { MAX_PAGE_BYTES, type Range, type Reading } from "./read-text.ts";

const MAX_MEGABYTES = 128;
const NO_TEXT = "(no text)";
const TO_SEE_SCANS =
  "Turn the page into an image, as with `pdftoppm -png -f N -l N`, and read that; or use an OCR program.";

function unreadable(name: string, error: unknown): OrcaError {
  const cause = messageOf(error).replace(/\.$/, "");
  if (/password/i.test(cause)) {
    return new ToolError(
      `${name} is an encrypted PDF, and needs a password. Ask the user for a copy without one, which \`qpdf --decrypt\` can make.`,
    );
  }
  return new ToolError(
    `${name} is a broken or oversized PDF, and cannot be read: ${cause}. Try other pages, \`pdftotext\` in bash, or another copy.`,
  );
}

/** `offset` and `limit` count the lines of the chosen pages, for a page that is too long to show whole. */
export async function readPdf(
  turn: Turn,
  path: string,
  size: number,
  { pages: chosen = "1-", offset = 1, limit }: Range,
): Promise<Reading> {
  const name = nameOf(turn, path);
  if (size > MAX_MEGABYTES * 2 ** 20) {
    throw new ToolError(
      `${name} is over the limit of ${MAX_MEGABYTES} MiB for a PDF. Try \`pdftotext -f N -l N\` in bash.`,
    );
  }
  if (offset < 0) throw new ToolError(`In a PDF, offset cannot count from the end. Use pages.`);
  const ranges = parsePageRanges(chosen);
  const request = { path, ranges, skippedLines: offset - 1, length: MAX_PAGE_BYTES };
  const { pageCount, pages, digest } = await extractPdfText(request, turn.signal).catch(
    (error: unknown) => {
      throw unreadable(name, error);
    },
  );
  const lastRead = pages.at(-1)?.number;
  if (lastRead === undefined)
    throw new ToolError(`${name} ends at page ${pageCount}. Give pages up to that.`);

  const sections = pages.map(({ number, text }) => ({
    number,
    heading: `Page ${number} of ${pageCount}`,
    lines: turn.secrets.mask(text || NO_TEXT).split("\n"),
  }));
  const { text, rest } = excerptOf(sections, { offset, limit, maxBytes: MAX_PAGE_BYTES });
  if (!text)
    throw new ToolError(`offset lies past the text that was read of ${name}. Use pages instead.`);

  const next = rest?.number ?? lastRead + 1;
  const left = formatPageRanges(pagesBetween(ranges, next, pageCount));
  const within = rest?.linesOfSection ? ` and offset=${rest.linesOfSection + 1}` : "";
  const remarks = [
    pages.some((page) => page.number < next && !page.text) &&
      `[A page with no text is blank, or a scanned image. ${TO_SEE_SCANS}]`,
    left && `[Go on with pages="${left}"${within}.]`,
  ];
  return { output: [text, ...remarks.filter(Boolean)].join("\n"), truncated: left !== "", digest };
}
