// Git's form for a file that has no lines: the whole of each version, deflated, in base 85.
import { subtle } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { deflate } from "node:zlib";
import { readTextFile } from "../../../base/files.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { yieldIfBusy } from "../../../base/steps.ts";

const DIGITS = Buffer.from(
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~",
);
const FIRST_LETTER = DIGITS.indexOf("A");
const LINE_BYTES = 52;
const PIECE_BYTES = 4096 * LINE_BYTES;
const NEWLINE = 10;

/** Git applies a binary patch only if it names both versions by the repository's own hash. */
export function objectHashOf(workspace: string): string {
  const repository = repositoryOf(workspace);
  const config = repository && readTextFile(join(repository.commonDir, "config"));
  return /^\s*objectformat\s*=\s*sha256/im.test(config ?? "") ? "SHA-256" : "SHA-1";
}

async function objectIdOf(bytes: Buffer | undefined, hash: string): Promise<string> {
  const object = bytes ? [Buffer.from(`blob ${bytes.length}\0`), bytes] : [];
  const id = Buffer.from(await subtle.digest(hash, Buffer.concat(object)));
  return (bytes ? id : id.fill(0)).toString("hex");
}

/** Each line starts with a letter for its count of bytes, and has five digits for every four. */
function inBase85(bytes: Buffer): Buffer {
  const padded = Buffer.concat([bytes, Buffer.alloc(3)]);
  const out = Buffer.alloc(Math.ceil(bytes.length / LINE_BYTES) * (2 + (LINE_BYTES / 4) * 5));
  let at = 0;
  for (let start = 0; start < bytes.length; start += LINE_BYTES) {
    const count = Math.min(LINE_BYTES, bytes.length - start);
    out[at++] = DIGITS[FIRST_LETTER + count - 1] ?? 0;
    for (let group = start; group < start + count; group += 4, at += 5) {
      let value = padded.readUInt32BE(group);
      for (let place = 4; place >= 0; place--, value = Math.floor(value / 85))
        out[at + place] = DIGITS[value % 85] ?? 0;
    }
    out[at++] = NEWLINE;
  }
  return out.subarray(0, at);
}

/** What follows the header. A version that does not exist is undefined. */
export async function* binaryPatch(
  from: Buffer | undefined,
  to: Buffer | undefined,
  hash: string,
): AsyncGenerator<Buffer> {
  const ids = `${await objectIdOf(from, hash)}..${await objectIdOf(to, hash)}`;
  yield Buffer.from(`index ${ids}\nGIT binary patch\n`);
  for (const bytes of [to, from].map((side) => side ?? Buffer.alloc(0))) {
    yield Buffer.from(`literal ${bytes.length}\n`);
    const deflated = await promisify(deflate)(bytes, { level: 1, chunkSize: PIECE_BYTES });
    for (let start = 0; start < deflated.length; start += PIECE_BYTES) {
      yield inBase85(deflated.subarray(start, start + PIECE_BYTES));
      await yieldIfBusy();
    }
    yield Buffer.of(NEWLINE);
  }
}
