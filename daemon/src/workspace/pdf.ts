// Reads PDFs apart from the daemon's thread, within limits of time and memory.
import { open } from "node:fs/promises";
import { abortable, oneAtATime } from "../base/async.ts";
import { workerOf } from "../base/worker.ts";
import type { PdfJobs, PdfRequest, PdfText } from "./pdf-worker.ts";

const MAX_MEGABYTES = 768;
/** A stream is inflated outside the heap. */
const LIMITS = {
  maxSeconds: 20,
  maxHeapMegabytes: MAX_MEGABYTES,
  maxGrowthMegabytes: MAX_MEGABYTES,
};
const HEADER = "%PDF-";

export const isNamedPdf = (path: string): boolean => /\.pdf$/i.test(path);

/** Other bytes may come before the header, but so may a text that only speaks of PDFs. */
export async function isPdf(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(1024)).finally(() => file.close());
  const at = buffer.indexOf(HEADER);
  return isNamedPdf(path) ? at >= 0 : at === 0;
}

const inWorker = workerOf<PdfJobs>("pdf");

/** One at a time, so that the limit of memory holds for all of them, and blames the right one. */
export const extractPdfText = (request: PdfRequest, signal: AbortSignal): Promise<PdfText> =>
  abortable(
    oneAtATime("pdf", () => inWorker("extract", [request], { ...LIMITS, signal })),
    signal,
  );
