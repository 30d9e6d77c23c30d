import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { decodeText } from "../base/text.ts";
import { isBinary } from "./file.ts";

/** Comparing may run on the daemon's own thread, so it gives up on a rewrite of a long file. */
const TIMEOUT_MS = 250;

/** A unified diff for people to read. A side is undefined where there is no such file. */
export function diffOf(
  name: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  newName = name,
): string {
  const [from, to] = [before ? `a/${name}` : "/dev/null", after ? `b/${newName}` : "/dev/null"];
  const head = after && name === newName ? "" : `--- ${from}\n+++ ${to}\n`;
  const summary = `${head}${newName}: ${before?.length ?? 0} bytes become ${after?.length ?? 0} bytes`;
  if (before && isBinary(before)) return `${summary} (binary)\n`;
  const textOf = (bytes?: Buffer) => (bytes ? decodeText(bytes).replaceAll("\r\n", "\n") : "");
  const options = { context: 3, timeout: TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(
    from,
    to,
    textOf(before),
    textOf(after),
    undefined,
    undefined,
    options,
  );
  return patch ?? `${summary} (too many changes to show)\n`;
}
