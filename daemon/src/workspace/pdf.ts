// Reads PDFs apart from the daemon's thread, within limits of time and memory.
import { once } from "node:events";
import { open } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { abortable, oneAtATime } from "../base/async.ts";
import type { PdfRequest, PdfText } from "./pdf-worker.ts";

const MAX_SECONDS = 20;
const MAX_MEGABYTES = 768;
const WATCH_INTERVAL_MS = 25;
const HEADER = "%PDF-";

export const isNamedPdf = (path: string): boolean => /\.pdf$/i.test(path);

/** Other bytes may come before the header, but so may a text that only speaks of PDFs. */
export async function isPdf(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(1024)).finally(() => file.close());
  const at = buffer.indexOf(HEADER);
  return isNamedPdf(path) ? at >= 0 : at === 0;
}

async function inWorker(request: PdfRequest, signal: AbortSignal): Promise<PdfText> {
  signal.throwIfAborted();
  const [started, memory] = [performance.now(), process.memoryUsage.rss()];
  // Every bundle is loaded by a script in bin/, and has its URL.
  const worker = new Worker(new URL("orca-pdf.cjs", import.meta.url), {
    workerData: request,
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEGABYTES },
  });
  const giveUp = (why: string) => worker.emit("error", new Error(why));
  // A stream is inflated outside the heap, where `resourceLimits` does not reach.
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() - memory > MAX_MEGABYTES * 2 ** 20)
      giveUp(`it needs more than ${MAX_MEGABYTES} MiB of memory`);
    else if (performance.now() - started > MAX_SECONDS * 1000)
      giveUp(`it takes more than ${MAX_SECONDS} s`);
  }, WATCH_INTERVAL_MS);
  worker.on("error", () => {}).on("exit", () => giveUp("its reader stopped"));
  try {
    const [text] = (await once(worker, "message", { signal })) as [PdfText];
    return text;
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
}

/** One at a time, so that the limit of memory holds for all of them, and blames the right one. */
export const extractPdfText = (request: PdfRequest, signal: AbortSignal): Promise<PdfText> =>
  abortable(
    oneAtATime("pdf", () => inWorker(request, signal)),
    signal,
  );
