// What an undo says of git.
import type { GitEdit } from "#protocol";
import { undoGitMessages } from "#protocol/messages/daemon/undo-git";
import type { Phrase } from "../../../../base/phrases.ts";
import { HEAD, INDEX, STASH, isMove, targetOf } from "./state.ts";

const shortName = (ref: string) => ref.replace(/^refs\/(heads|tags|remotes)\//, "");
const placeOf = (value: string) =>
  targetOf(value)
    ? undoGitMessages.onBranch({ branch: shortName(targetOf(value) ?? "") })
    : undoGitMessages.atCommit({ commit: value.slice(0, 10) });

/** Folders are from the workspace. */
function sentences<Each extends GitEdit>(
  edits: Each[],
  aboutRef: (edit: Each) => Phrase,
  aboutIndex: (count: number, first: Each) => Phrase,
): Phrase[] {
  return [...new Set(edits.map(({ gitDir }) => gitDir))].flatMap((gitDir) => {
    const own = edits.filter((edit) => edit.gitDir === gitDir && isMove(edit));
    const staged = own.filter(({ key }) => key.startsWith(INDEX));
    const isNamed = gitDir !== ".git" && !gitDir.startsWith("/");
    return [
      ...own.filter(({ key }) => !key.startsWith(INDEX)).map(aboutRef),
      ...(staged[0] ? [aboutIndex(staged.length, staged[0])] : []),
    ].map((sentence) => (isNamed ? undoGitMessages.inRepository({ sentence, gitDir }) : sentence));
  });
}

export const describeMoves = (edits: GitEdit[]): Phrase[] =>
  sentences(
    edits,
    ({ key, after }) => {
      if (key === STASH) return undoGitMessages.stashRestored();
      const name = shortName(key);
      return after
        ? undoGitMessages.refMoved({ name, place: placeOf(after) })
        : undoGitMessages.refRemoved({ name });
    },
    (count) => undoGitMessages.indexRestored({ count }),
  );

export const describeLeft = (edits: (GitEdit & { obstacle: Phrase })[]): Phrase[] =>
  sentences(
    edits,
    ({ key, before, obstacle }) => {
      const name = key === HEAD && !before ? undoGitMessages.newRepository() : shortName(key);
      return before
        ? undoGitMessages.staysAndWas({ name, obstacle, place: placeOf(before) })
        : undoGitMessages.stays({ name, obstacle });
    },
    (count) => undoGitMessages.indexStays({ count }),
  );
