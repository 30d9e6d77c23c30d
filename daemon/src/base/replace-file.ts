import { randomBytes } from "node:crypto";
import type { Stats } from "node:fs";
import {
  access,
  chmod,
  constants,
  copyFile,
  mkdir,
  open,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import { OrcaError, codeOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { unlessMissing } from "./files.ts";
import { phraseOf } from "./phrases.ts";

type Content = Uint8Array | AsyncIterable<Uint8Array>;

/** The name of a replacement that a crash cut off. */
export const isLeftover = (name: string): boolean => /^\.orca-[\da-f]{12}$/.test(name);

/** Makes a file and its folders with the modes that `umask`, and not the daemon's own, gives. */
export async function createFile(
  path: string,
  bytes: Uint8Array,
  umask: number,
  mode = 0o666 & ~umask,
): Promise<void> {
  const topmost = await mkdir(dirname(path), { recursive: true });
  for (let made = dirname(path); topmost && made.length >= topmost.length; made = dirname(made)) {
    const inherited = (await stat(made)).mode & ~0o777;
    await chmod(made, inherited | (0o777 & ~umask));
  }
  await replaceFile(path, bytes, mode);
}

const isWritable = (path: string) =>
  access(path, constants.W_OK).then(
    () => true,
    () => false,
  );

/** Only root may give a new file to someone else. */
const isForeign = ({ uid }: Stats) => ![undefined, 0, uid].includes(process.geteuid?.());

/** For a file that a rename would part from its other names or its owner. `backup` is its copy. */
async function overwriteInPlace(path: string, bytes: Content, backup: string): Promise<void> {
  try {
    await writeFile(path, bytes, { flush: true });
  } catch (error) {
    throw new OrcaError(fileMessages.oldContentKept({ cause: phraseOf(error), backup }));
  }
  await rm(backup);
}

/**
 * Gives the file at a real path new content, so that a crash leaves the old or the new.
 * It keeps its owner, its hard links and, unless `mode` is given, its mode.
 */
export async function replaceFile(path: string, bytes: Content, mode?: number): Promise<void> {
  const old = await unlessMissing(stat(path));
  const sibling = join(dirname(path), `.orca-${randomBytes(6).toString("hex")}`);
  const refuseFolder = (error: unknown) => {
    const isRefused = codeOf(error) === "EACCES" || codeOf(error) === "EROFS";
    throw isRefused ? new OrcaError(fileMessages.readOnlyFolder({ folder: dirname(path) })) : error;
  };
  const changesMode = old && mode !== undefined && (mode & 0o777) !== (old.mode & 0o777);
  if (old && (old.nlink > 1 || (isForeign(old) && !changesMode && (await isWritable(path))))) {
    await copyFile(path, `${sibling}.bak`).catch(refuseFolder);
    if (changesMode) await chmod(path, mode);
    return overwriteInPlace(path, bytes, `${sibling}.bak`);
  }
  if (!old) await mkdir(dirname(path), { recursive: true });

  const finalMode = mode ?? old?.mode;
  const temporary = await open(sibling, "wx", finalMode === undefined ? 0o666 : 0o600).catch(
    refuseFolder,
  );
  try {
    await writeFile(temporary, bytes);
    // Only root may give a file away. Anyone else keeps the new file as their own.
    if (old) await temporary.chown(old.uid, old.gid).catch(() => {});
    if (finalMode !== undefined) await temporary.chmod(finalMode);
    await temporary.datasync();
    await temporary.close();
    await rename(sibling, path);
  } catch (error) {
    await temporary.close();
    await rm(sibling, { force: true });
    throw error;
  }
}
