import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isImageFile } from "#protocol";

const MAX_PASTE_LENGTH = 20_000;
/** A bare name is more likely a word of the prompt than a file that was dropped. */
const PATH_START = /^(\/|~\/|\.\.?[/\\]|file:\/\/|[a-z]:\\)/i;
/** Terminals quote a dropped file's path, or put a backslash before its spaces. */
const WORD = /'([^']*)'|"([^"]*)"|((?:\\.|\S)+)/g;

function imageAt(word: string, cwd: string): string | undefined {
  if (!PATH_START.test(word)) return undefined;
  try {
    const path = /^file:/i.test(word)
      ? fileURLToPath(word)
      : resolve(
          cwd,
          word.replace(/^~/, () => homedir()),
        );
    return isImageFile(path) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** The images that a paste names, if it holds nothing else. */
export function pastedImages(text: string, cwd: string): string[] {
  if (text.length > MAX_PASTE_LENGTH) return [];
  const whole = imageAt(text.trim(), cwd);
  if (whole) return [whole];
  const paths = [...text.matchAll(WORD)].map(([, single, double, bare = ""]) =>
    imageAt(single ?? double ?? bare.replaceAll(/\\(\W)/g, "$1"), cwd),
  );
  return paths.every((path) => path !== undefined) ? paths : [];
}
