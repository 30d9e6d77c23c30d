// A file's hunks, with the lines between them on request and the comments on any of those.
import { Fragment } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";
import { type FileDiff, OrcaError, firstChangedLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { type DiffLine, type Hunk, linesOf } from "../content/diff-lines.ts";
import { HunkView } from "../content/diff-view.tsx";
import { Button, useStore } from "../ui/index.ts";
import { CommentCard, startComment } from "./comment-card.tsx";
import { anchorAt, keyOf, lineFor } from "./comments.ts";
import { agreesWith, gapsOf, hunkIn, linesOfText } from "./gaps.ts";
import { commentsOf } from "./live.ts";
import { type Reviewing, readSides } from "./reviewing.ts";
import { Verdicts } from "./verdicts.tsx";

const PAGE_LINES = 200;
const STEP_LINES = 20;

/** A gap as it is shown: what has been opened at either end, and how many lines are between. */
interface Opened {
  top?: Hunk;
  hidden: number;
  bottom?: Hunk;
}

/** How many hunks are shown once another page follows the first `count`. */
function withNextPage(hunks: Hunk[], count: number): number {
  let [end, room] = [count, PAGE_LINES];
  while (room > 0 && end < hunks.length) room -= hunks[end++]?.text.split("\n", room).length ?? 0;
  return end;
}

function useGaps(reviewing: Reviewing, file: FileDiff) {
  const [read, setRead] = useState<{ revision: string; lines: string[]; steps: number[] }>();
  const { lines, steps } =
    read?.revision === file.revision ? read : { lines: undefined, steps: [] };
  const gaps = useMemo(
    () =>
      (file.status === "modified" ? gapsOf(file.hunks, lines?.length) : []).map(
        (gap, index): Opened => {
          const [step, { length }] = [steps[index], gap];
          if (!step || !lines) return { hidden: length };
          const top = index > 0 ? Math.min(step, length) : 0;
          const bottom = index < file.hunks.length ? Math.min(step, length - top) : 0;
          return {
            top: top > 0 ? hunkIn(gap, lines, 0, top) : undefined,
            hidden: length - top - bottom,
            bottom: bottom > 0 ? hunkIn(gap, lines, length - bottom, length) : undefined,
          };
        },
      ),
    [file.revision, read],
  );
  async function widen(index: number) {
    const whole = lines ?? linesOfText((await readSides(reviewing, file)).after?.text ?? "");
    if (!agreesWith(file.hunks, whole)) throw new OrcaError(texts.noContext());
    const wider = [...steps];
    wider[index] = 2 * (steps[index] ?? 0) + STEP_LINES;
    setRead({ revision: file.revision, lines: whole, steps: wider });
  }
  return { gaps, widen };
}

function useNotes({ context }: Reviewing, path: string, hunks: Hunk[]) {
  const own = useStore(commentsOf(context))?.filter((comment) => comment.path === path) ?? [];
  const hasAny = own.length > 0;
  const lines = useMemo(
    () => (hasAny ? hunks.flatMap(({ text }) => linesOf(text)) : []),
    [hunks, hasAny],
  );
  if (!hasAny) return undefined;
  const byLine = Map.groupBy(own, (comment) => {
    const line = lineFor(comment, lines);
    return line && keyOf(line);
  });
  return (line: DiffLine) =>
    byLine.get(keyOf(line))?.map((each) => <CommentCard key={each.id} comment={each} />);
}

export function FileLines({ reviewing, file }: { reviewing: Reviewing; file: FileDiff }) {
  const { path, hunks, status } = file;
  const [passed, setPassed] = useState(0);
  const limit = withNextPage(hunks, passed);
  const { gaps, widen } = useGaps(reviewing, file);
  const shown = useMemo(
    () => [...hunks, ...gaps.flatMap(({ top, bottom }) => [top ?? [], bottom ?? []].flat())],
    [gaps],
  );
  const lineNote = useNotes(reviewing, path, shown);
  const onComment = useCallback(
    (line: DiffLine, hunk: Hunk) =>
      startComment(reviewing.context, anchorAt(path, line, linesOf(hunk.text))),
    [path],
  );
  // Beside a new or a deleted file there would only be an empty column.
  const layout = status === "modified" ? reviewing.layout : "unified";
  const drawHunk = (hunk: Hunk | undefined) =>
    hunk && <HunkView {...{ hunk, path, layout, onComment, lineNote }} />;

  function drawGap(index: number, hunk?: Hunk) {
    const { top, hidden = 0, bottom } = gaps[index] ?? {};
    const more = hidden > 0 && (
      <Button small variant="ghost" icon="more" onClick={() => widen(index)}>
        {hidden === Infinity ? texts.linesBelow() : texts.unchanged({ count: hidden })}
      </Button>
    );
    const verdicts = hunk && hunks.length > 1 && reviewing.of === "unreviewed" && (
      <Verdicts
        reviewing={reviewing}
        file={file}
        hunk={{ id: hunk.id, line: firstChangedLine(hunk.text) }}
      />
    );
    // A hunk's buttons stay next to it when lines are opened above.
    return (
      <>
        {drawHunk(top)}
        <div class="review-gap row">
          {more}
          {!bottom && verdicts}
        </div>
        {drawHunk(bottom)}
        <div class="review-gap row">{bottom && verdicts}</div>
      </>
    );
  }
  return (
    <div class="review-lines">
      {hunks.slice(0, limit).map((hunk, index) => (
        <Fragment key={hunk.id}>
          {drawGap(index, hunk)}
          {drawHunk(hunk)}
        </Fragment>
      ))}
      {hunks.length > limit ? (
        <div class="review-gap row">
          <Button small variant="ghost" onClick={() => setPassed(limit)}>
            {texts.moreHunks({ count: hunks.length - limit })}
          </Button>
        </div>
      ) : (
        drawGap(hunks.length)
      )}
    </div>
  );
}
