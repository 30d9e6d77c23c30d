import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type Logger, pino } from "pino";

export type { Logger };

const MAX_LOG_BYTES = 5 * 1024 * 1024;

/** Logs to `path`, which moves to `path.1` when it is full. Log ids and causes, never content. */
export function openLog(path: string): Logger {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  let size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const write = (line: string) => {
    try {
      if (size > MAX_LOG_BYTES) {
        size = 0;
        renameSync(path, `${path}.1`);
      }
      appendFileSync(path, line, { mode: 0o600 });
      size += Buffer.byteLength(line);
    } catch {
      // A full disk must not turn a log line into a crash.
    }
  };
  return pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}
