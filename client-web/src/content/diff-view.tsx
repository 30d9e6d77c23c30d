import { diffWordsWithSpace } from "diff";
import { type ComponentChildren, Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/content";
import { Button } from "../ui/index.ts";
import { drawSpans } from "./code.tsx";
import { type DiffLine, type Hunk, linesOf, pairsOf } from "./diff-lines.ts";
import type { Span } from "./grammars.ts";
import { languageOf, useHighlight } from "./highlight.ts";

const PAGE_ROWS = 300;
/** Lines that differ by more words than this have little in common to point out. */
const MAX_WORD_EDITS = 16;
const signs = { added: "+", removed: "−", context: " " };

export interface DiffProps {
  /** Picks the colours of the code. */
  path: string;
  hunks: Hunk[];
  layout?: "unified" | "split";
  /** Buttons in a hunk's header. */
  hunkActions?: (hunk: Hunk) => ComponentChildren;
  /** Makes the lines' numbers buttons. */
  onComment?: (line: DiffLine, hunk: Hunk) => void;
  /** What goes under a line, such as its comments. */
  lineNote?: (line: DiffLine, hunk: Hunk) => ComponentChildren;
}

/** Marks the words of a line that its counterpart lacks, keeping their colours. */
function withChanges(spans: Span[], other: string): Span[] {
  const text = spans.map((span) => span.text).join("");
  const words = diffWordsWithSpace(other, text, { maxEditLength: MAX_WORD_EDITS })?.filter(
    ({ removed }) => !removed,
  );
  if (!words?.some(({ added, value }) => !added && value.trim())) return spans;
  const rest = spans.map((span) => ({ ...span }));
  return words.flatMap(({ value, added }) => {
    const pieces: Span[] = [];
    for (let left = value.length, span = rest[0]; left > 0 && span; span = rest[0]) {
      const taken = span.text.slice(0, left);
      pieces.push({ text: taken, scope: added ? `${span.scope ?? ""} diff-word` : span.scope });
      left -= taken.length;
      span.text = span.text.slice(taken.length);
      if (!span.text) rest.shift();
    }
    return pieces;
  });
}

function HunkView({
  hunk,
  path,
  layout,
  hunkActions,
  onComment,
  lineNote,
}: DiffProps & { hunk: Hunk }) {
  const all = useMemo(() => linesOf(hunk.text), [hunk.text]);
  const [limit, setLimit] = useState(PAGE_ROWS);
  const lines = useMemo(() => all.slice(0, limit), [all, limit]);
  const pairs = useMemo(() => pairsOf(lines), [lines]);
  const coloured = useHighlight(
    lines.map(({ text }) => withVisibleControls(text)).join("\n"),
    languageOf(path),
  );
  const spans = useMemo(() => {
    const byLine = new Map(
      lines.map((line, index) => [
        line,
        coloured?.[index] ?? [{ text: withVisibleControls(line.text) }],
      ]),
    );
    const mark = (line: DiffLine, other: DiffLine) =>
      byLine.set(line, withChanges(byLine.get(line) ?? [], other.text));
    for (const [left, right] of pairs) {
      if (!left || !right || left === right) continue;
      mark(left, right);
      mark(right, left);
    }
    return byLine;
  }, [pairs, coloured]);

  function drawLine(line: DiffLine | undefined, side?: "before" | "after") {
    if (!line) return <div class="diff-line" data-kind="absent" />;
    const number = side ? line[side] : (line.after ?? line.before);
    const label = line.kind === "removed" ? texts.commentOnRemoved : texts.commentOn;
    return (
      <div class="diff-line" data-kind={line.kind}>
        {onComment && number ? (
          <button
            type="button"
            class="diff-number"
            aria-label={label({ number })}
            onClick={() => onComment(line, hunk)}
          >
            {number}
          </button>
        ) : (
          <span class="diff-number">{number}</span>
        )}
        <span class="diff-sign">{signs[line.kind]}</span>
        <code>{drawSpans(spans.get(line) ?? [])}</code>
      </div>
    );
  }
  function drawNote(line: DiffLine | undefined) {
    const note = line && lineNote?.(line, hunk);
    return note && <div class="diff-note">{note}</div>;
  }
  return (
    <div class="diff-hunk">
      {hunkActions && (
        <div class="diff-head row">
          <code class="grow truncate">{hunk.text.split("\n", 1)[0]}</code>
          {hunkActions(hunk)}
        </div>
      )}
      {layout === "split"
        ? pairs.map(([left, right], index) => (
            <Fragment key={index}>
              <div class="diff-pair">
                {drawLine(left, "before")}
                {drawLine(right, "after")}
              </div>
              {drawNote(left)}
              {right !== left && drawNote(right)}
            </Fragment>
          ))
        : lines.map((line, index) => (
            <Fragment key={index}>
              {drawLine(line)}
              {drawNote(line)}
            </Fragment>
          ))}
      {all.length > limit && (
        <Button variant="ghost" small onClick={() => setLimit(limit * 4)}>
          {texts.moreLines({ count: all.length - limit })}
        </Button>
      )}
    </div>
  );
}

export const DiffView = (props: DiffProps) => (
  <div class="diff">
    {props.hunks.map((hunk) => (
      <HunkView key={hunk.id} {...props} hunk={hunk} />
    ))}
  </div>
);
