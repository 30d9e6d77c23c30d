// The code of one line: its colours, and the words that changed.
import { diffWordsWithSpace } from "diff";
import { useMemo, useState } from "preact/hooks";
import { withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/content";
import { drawSpans } from "./code.tsx";
import type { DiffLine } from "./diff-lines.ts";
import type { Span } from "./grammars.ts";
import { languageOf, useHighlight } from "./highlight.ts";

/** Lines that differ by more words than this have little in common to point out. */
const MAX_WORD_EDITS = 16;
/** A longer line, as of a minified file, is plain and shows its rest on request. */
const MAX_LINE_LENGTH = 1000;

const isLong = (text: string) => text.length > MAX_LINE_LENGTH;

/** The spans of each of these consecutive lines of a file. */
export const useColours = (lines: string[], path: string): Span[][] | undefined =>
  useHighlight(
    lines.map((text) => (isLong(text) ? "" : withVisibleControls(text))).join("\n"),
    languageOf(path),
  );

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

function LongLine({ text }: { text: string }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      {withVisibleControls(isWhole ? text : text.slice(0, MAX_LINE_LENGTH).toWellFormed())}
      {!isWhole && (
        <button type="button" class="diff-aside" onClick={() => setWhole(true)}>
          {texts.restOfLine({ count: text.length })}
        </button>
      )}
    </>
  );
}

interface Props extends Pick<DiffLine, "text" | "ending"> {
  colours: Span[] | undefined;
  /** The line that it replaces, or that replaces it. */
  other?: DiffLine;
}

export function LineCode({ text, ending, colours, other }: Props) {
  const drawn = useMemo(() => {
    if (isLong(text)) return <LongLine text={text} />;
    const spans = colours ?? [{ text: withVisibleControls(text) }];
    const isCompared = other && !isLong(other.text);
    return drawSpans(isCompared ? withChanges(spans, withVisibleControls(other.text)) : spans);
  }, [text, colours, other]);
  // Without this, a change of nothing but the line's end would look like no change.
  const showsEnding = other && other.ending !== ending;
  return (
    <code>
      {drawn}
      {showsEnding && <span class="diff-aside">{texts.lineEnding({ ending: ending ?? "" })}</span>}
    </code>
  );
}
