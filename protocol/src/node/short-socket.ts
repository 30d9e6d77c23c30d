import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { connectionTexts } from "../messages/common/connection.ts";
import { OrcaError } from "../wire/errors.ts";

/** A named pipe on Windows; elsewhere a socket for a home whose own path is too long for one. */
export function shortSocketPath(home: string, name: string): string {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const digest = createHash("sha256").update(realpathSync(home)).digest("hex").slice(0, 16);
  const uid = process.getuid?.();
  if (uid === undefined) return `\\\\.\\pipe\\orca-${digest}-${name}`;

  const folder = `/tmp/orca-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || stats.mode & 0o077) {
    throw new OrcaError(connectionTexts.folderNotPrivate({ folder }));
  }
  return `${folder}/${digest}-${name}.sock`;
}
