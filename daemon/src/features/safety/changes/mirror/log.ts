// A file of records that only grows. Each is two lengths, a value as JSON, and a run of numbers.
// It must outlive the daemon but not a power cut, so nothing is flushed.
import { closeSync, openSync, readFileSync, writeSync, writevSync } from "node:fs";
import { OrcaError } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";

const HEADER_BYTES = 8;

/** Gives how many bytes it added. */
export function appendRecord(file: string, value: unknown, numbers: Float64Array[]): number {
  const json = JSON.stringify(value);
  const lengths = [
    Buffer.byteLength(json),
    numbers.reduce((sum, each) => sum + each.byteLength, 0),
  ];
  const size = lengths.reduce((sum, length) => sum + length, HEADER_BYTES);
  const opened = openSync(file, "a", 0o600);
  try {
    const head = writeSync(opened, Uint32Array.from(lengths)) + writeSync(opened, json);
    if (head + (numbers.length > 0 ? writevSync(opened, numbers) : 0) === size) return size;
    throw new OrcaError(undoMessages.diskFull());
  } finally {
    closeSync(opened);
  }
}

/** Throws if the file is missing or torn. */
export function* recordsIn(
  file: string,
): Generator<{ value: unknown; numbers: Float64Array; end: number }> {
  const bytes = readFileSync(file);
  for (let end = 0; end < bytes.length;) {
    const start = end + HEADER_BYTES;
    const middle = start + bytes.readUInt32LE(end);
    end = middle + bytes.readUInt32LE(end + 4);
    if (end > bytes.length) throw new Error("the log is torn");
    // A copy, which is aligned.
    const numbers = new Float64Array(new Uint8Array(bytes.subarray(middle, end)).buffer);
    yield { value: JSON.parse(bytes.toString("utf8", start, middle)), numbers, end };
  }
}
