// `@path` in a prompt: the file goes along with it, which saves the model a request.
import { existsSync } from "node:fs";
import { fileMessages } from "#protocol/messages/daemon/files";
import { phraseOf } from "../../../base/phrases.ts";
import { mayHoldSecrets } from "../../../policy/secret-files.ts";
import { mayReadUnasked } from "../../../policy/visibility.ts";
import { typedText } from "../../../turn/prompt.ts";
import type { Turn } from "../../../turn/turn.ts";
import { isNamedPdf } from "../../../workspace/pdf.ts";
import { intendedPath } from "./intended-path.ts";
import { nameOf } from "./paths.ts";
import { readFile } from "./read-file.ts";
import type { Range } from "./read-text.ts";

const MAX_CANDIDATES = 100;
const MAX_MENTIONS = 10;

/** `@src/a.ts`, `@"a name with spaces"`, or `@src/a.ts:10-20` for some lines, or some pages of a PDF. */
const mentionPattern = /(?<![^\s(])@(?:"([^"\n]{1,1000})"|(\S{1,1000}))/g;

function mentionedFiles(turn: Turn) {
  const found = new Map<string, { path: string } & Range>();
  for (const [, quoted, bare = ""] of [...typedText(turn).matchAll(mentionPattern)].slice(
    0,
    MAX_CANDIDATES,
  )) {
    const word = bare.replace(/[.,;:!?)]+$/, "");
    const [, file, first, last] = /^(.+?)(?::|#L|#page=)(\d+)(?:-L?(\d+))?$/.exec(word) ?? [];
    const path = [...new Set(quoted ? [quoted] : [bare, word, file])]
      .flatMap((name) => (name && !name.includes("\0") ? intendedPath(turn, name) : []))
      .find((each) => existsSync(each));
    if (!path) continue;
    const offset = Number(first) || undefined;
    const limit = offset && last ? Math.max(1, Number(last) - offset + 1) : undefined;
    const pages = offset && isNamedPdf(path) && `${offset}-${last ?? offset}`;
    found.set(`${path} ${offset}`, pages ? { path, pages } : { path, offset, limit });
  }
  return [...found.values()].slice(0, MAX_MENTIONS);
}

export async function attachMentionedFiles(turn: Turn): Promise<void> {
  for (const { path, ...range } of mentionedFiles(turn)) {
    const name = nameOf(turn, path);
    // These are left to read_file, where rules, approvals and the care for secrets apply.
    if (!mayReadUnasked(turn, path) || mayHoldSecrets(path)) {
      turn.warn(fileMessages.mentionRestricted({ name }));
      continue;
    }
    try {
      const { output, images } = await readFile(turn, path, range);
      turn.note("mention", `The user mentions ${name}:\n${output}`, { images });
    } catch (error) {
      turn.signal.throwIfAborted();
      turn.warn(fileMessages.notAttached({ name, cause: phraseOf(error) }));
    }
  }
}
