import { type ComponentChildren, Fragment } from "preact";
import { memo } from "preact/compat";
import { useMemo, useState } from "preact/hooks";
import { texts } from "#protocol/messages/app/content";
import { Button, indexAfter } from "../ui/index.ts";
import { LineCode, useColours } from "./diff-code.tsx";
import { type DiffLine, type Hunk, linesOf, pairsOf } from "./diff-lines.ts";

/** Each page is coloured and drawn by itself, so a further one costs no more than the first. */
const PAGE_ROWS = 250;
const signs = { added: "+", removed: "−", context: " " };

type Side = "before" | "after";
type Row = (DiffLine | undefined)[];

export interface DiffProps {
  /** Picks the colours of the code. */
  path: string;
  hunks: Hunk[];
  layout?: "unified" | "split";
  /** Makes the lines' numbers buttons. */
  onComment?: (line: DiffLine, hunk: Hunk) => void;
  /** What goes under a line, such as its comments. */
  lineNote?: (line: DiffLine) => ComponentChildren;
}

type HunkProps = Omit<DiffProps, "hunks"> & { hunk: Hunk };

/** The sides are coloured apart, or a string that one opens would run on into the other. */
function useSide(rows: Row[], side: Side, path: string) {
  const lines = useMemo(
    () => [...new Set(rows.flat())].flatMap((line) => (line?.[side] === undefined ? [] : line)),
    [rows],
  );
  const colours = useColours(
    lines.map(({ text }) => text),
    path,
  );
  return useMemo(
    () => new Map(lines.map((line, index) => [line, colours?.[index]])),
    [lines, colours],
  );
}

/** A page is one stop for Tab, and the arrow keys go from line to line. */
function moveAmongLines(event: KeyboardEvent) {
  const page = event.currentTarget as Element;
  if (!(event.target as Element).matches(".diff-number")) return;
  const numbers = [...page.querySelectorAll<HTMLElement>("button.diff-number")];
  const index = numbers.indexOf(event.target as HTMLElement);
  numbers[indexAfter(event, index, numbers.length) ?? -1]?.focus();
}

const Page = memo((props: HunkProps & { rows: Row[]; others: Map<DiffLine, DiffLine> }) => {
  const { rows, others, hunk, path, layout, onComment, lineNote } = props;
  const [before, after] = [useSide(rows, "before", path), useSide(rows, "after", path)];
  const first = rows[0]?.find(Boolean);

  function drawLine(line: DiffLine | undefined, side?: Side) {
    if (!line) return <div class="diff-line" data-kind="absent" />;
    const number = side ? line[side] : (line.after ?? line.before);
    const label = line.kind === "removed" ? texts.commentOnRemoved : texts.commentOn;
    return (
      <div class="diff-line" data-kind={line.kind}>
        {onComment && number ? (
          <button
            type="button"
            class="diff-number"
            tabIndex={line === first ? 0 : -1}
            aria-label={label({ number })}
            onClick={() => onComment(line, hunk)}
          >
            {number}
          </button>
        ) : (
          <span class="diff-number">{number}</span>
        )}
        <span class="diff-sign">{signs[line.kind]}</span>
        <LineCode
          text={line.text}
          ending={line.ending}
          colours={after.get(line) ?? before.get(line)}
          other={others.get(line)}
        />
      </div>
    );
  }
  function drawNote(line: DiffLine | undefined) {
    const note = line && lineNote?.(line);
    return note && <div class="diff-note">{note}</div>;
  }
  return (
    <div onKeyDown={moveAmongLines}>
      {rows.map(([left, right], index) => (
        <Fragment key={index}>
          {layout === "split" ? (
            <div class="diff-pair">
              {drawLine(left, "before")}
              {drawLine(right, "after")}
            </div>
          ) : (
            drawLine(left)
          )}
          {drawNote(left)}
          {right !== left && drawNote(right)}
        </Fragment>
      ))}
    </div>
  );
});

export function HunkView(props: HunkProps) {
  const { hunk, layout } = props;
  const [count, setCount] = useState(1);
  const { pages, others, length } = useMemo(() => {
    const lines = linesOf(hunk.text);
    const pairs = pairsOf(lines);
    const rows: Row[] = layout === "split" ? pairs : lines.map((line) => [line]);
    const counterparts = new Map<DiffLine, DiffLine>();
    for (const [left, right] of pairs)
      if (left && right && left !== right) counterparts.set(left, right).set(right, left);
    return {
      pages: Array.from({ length: Math.ceil(rows.length / PAGE_ROWS) }, (_, index) =>
        rows.slice(index * PAGE_ROWS, (index + 1) * PAGE_ROWS),
      ),
      others: counterparts,
      length: rows.length,
    };
  }, [hunk.text, layout]);
  return (
    <div class="diff-hunk">
      {pages.slice(0, count).map((rows, index) => (
        <Page key={index} {...props} rows={rows} others={others} />
      ))}
      {count < pages.length && (
        <Button variant="ghost" small onClick={() => setCount(count + 1)}>
          {texts.moreLines({ count: length - count * PAGE_ROWS })}
        </Button>
      )}
    </div>
  );
}

export const DiffView = ({ hunks, ...rest }: DiffProps) => (
  <div class="diff">
    {hunks.map((hunk) => (
      <HunkView key={hunk.id} {...rest} hunk={hunk} />
    ))}
  </div>
);
