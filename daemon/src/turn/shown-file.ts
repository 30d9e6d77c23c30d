// A whole file as a client is shown it, from the disk or from a snapshot.
import { OrcaError, type Result, imageTypeOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { hasZeroByte } from "../base/encoding.ts";
import { decodeText } from "../base/text.ts";
import type { WorkspaceSetup } from "../policy/places.ts";
import type { Secrets } from "../policy/secrets.ts";
import { mayReadUnasked } from "../policy/visibility.ts";

const MAX_SHOWN_MIB = 2;

export function requireShowable(setup: WorkspaceSetup, name: string, path: string): void {
  if (!mayReadUnasked(setup, path)) throw new OrcaError(fileMessages.restricted({ name }));
}

export function requireSmall(name: string, size: number): void {
  if (size > MAX_SHOWN_MIB * 2 ** 20)
    throw new OrcaError(fileMessages.tooLargeToShow({ name, limit: MAX_SHOWN_MIB }));
}

export function shownFile(path: string, bytes: Buffer, secrets: Secrets): Result<"file/read"> {
  if (hasZeroByte(bytes)) {
    const raw = imageTypeOf(bytes) && bytes.toString();
    const isShown = raw && secrets.mask(raw) === raw;
    return { size: bytes.length, image: isShown ? bytes.toString("base64") : undefined };
  }
  const text = decodeText(bytes);
  secrets.learnFromText(path, text);
  return { size: bytes.length, text: secrets.mask(text) };
}
