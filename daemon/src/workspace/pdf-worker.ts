// The worker thread that takes the text out of a PDF. A hostile one can keep a parser busy for ever.
import { readFile } from "node:fs/promises";
import { getDocumentProxy } from "unpdf";
import { serveJobs } from "../base/worker.ts";
import { digestOf } from "./file.ts";
import { type PageRanges, pagesBetween } from "./page-ranges.ts";

export interface PdfRequest {
  path: string;
  ranges: PageRanges;
  /** No further page is read once `length` characters lie beyond the first `skippedLines`. */
  skippedLines: number;
  length: number;
}

export interface PdfText {
  pageCount: number;
  pages: { number: number; text: string }[];
  digest: string;
}

const DAMAGED = "(This page is damaged, and cannot be read.)";
const MAX_PAGES = 100;

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

async function textOf(pdf: Pdf, number: number): Promise<string> {
  const { items } = await (await pdf.getPage(number)).getTextContent();
  return items
    .map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : ""))
    .join("")
    .trim();
}

async function extract({ path, ranges, skippedLines, length }: PdfRequest): Promise<PdfText> {
  const bytes = await readFile(path);
  const digest = digestOf(bytes);
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    isEvalSupported: false,
    verbosity: 0,
  });
  const result: PdfText = { pageCount: pdf.numPages, pages: [], digest };
  for (const [first, last] of pagesBetween(ranges, 1, pdf.numPages)) {
    for (let number = first; number <= last; number++) {
      if (length <= 0 || result.pages.length === MAX_PAGES) return result;
      const text = await textOf(pdf, number).catch(() => DAMAGED);
      result.pages.push({ number, text });
      for (const line of text.split("\n")) if (skippedLines-- <= 0) length -= line.length + 1;
    }
  }
  return result;
}

const jobs = { extract };
export type PdfJobs = typeof jobs;

export const main = serveJobs(jobs);
