// What an undo says of git.
import { type GitEdit, plural } from "#protocol";
import { HEAD, INDEX, STASH, isMove, targetOf } from "./state.ts";

const shortName = (ref: string) => ref.replace(/^refs\/(heads|tags|remotes)\//, "");
const placeOf = (value: string) =>
  targetOf(value) ? `on ${shortName(targetOf(value) ?? "")}` : `at ${value.slice(0, 10)}`;

/** Folders are from the workspace. */
function sentences<Each extends GitEdit>(
  edits: Each[],
  aboutRef: (edit: Each) => string,
  aboutIndex: (files: string, first: Each) => string,
): string[] {
  return [...new Set(edits.map(({ gitDir }) => gitDir))].flatMap((gitDir) => {
    const own = edits.filter((edit) => edit.gitDir === gitDir && isMove(edit));
    const staged = own.filter(({ key }) => key.startsWith(INDEX));
    const where = gitDir === ".git" || gitDir.startsWith("/") ? "" : ` (in ${gitDir})`;
    return [
      ...own.filter(({ key }) => !key.startsWith(INDEX)).map(aboutRef),
      ...(staged[0] ? [aboutIndex(plural(staged.length, "file"), staged[0])] : []),
    ].map((sentence) => sentence + where);
  });
}

export const describeMoves = (edits: GitEdit[]): string[] =>
  sentences(
    edits,
    ({ key, after }) => {
      if (key === STASH) return "The stash is as it was";
      return `${shortName(key)} is ${after ? `now ${placeOf(after)}` : "removed"}`;
    },
    (files) => `The index is as it was for ${files}`,
  );

export const describeLeft = (edits: (GitEdit & { obstacle: string })[]): string[] =>
  sentences(
    edits,
    ({ key, before, obstacle }) => {
      const name = key === HEAD && !before ? "The new repository" : shortName(key);
      return `${name} stays as it is, because ${obstacle}${before ? `. It was ${placeOf(before)}` : ""}`;
    },
    (files) => `The index stays as it is for ${files}`,
  );
