// The browser's own search sees only the rows in sight. This one reads the whole session.
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type StoredEvent, literalRegExp, sourceOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/asides";
import { texts as titles } from "#protocol/messages/app/conversation";
import { noticeOf } from "#protocol/view/notices";
import { useRequest, useSession } from "../app/index.ts";
import { Icon, IconButton, attempt, useStore } from "../ui/index.ts";
import { forcedOpen } from "./fold.tsx";
import type { Item, Row } from "./rows.ts";

interface Match {
  row: Row;
  item: Item;
  /** Among those of its row. */
  nth: number;
}

function textOfEvent(event: StoredEvent): unknown[] {
  const { type, payload } = event;
  if (type === "shell.completed") return [payload.command, payload.output];
  if (type === "plan.updated")
    return [payload.explanation, ...payload.plan.map(({ step }) => step)];
  if (type === "recap.written") return [payload.text];
  if (type === "supervisor.checked" && payload.guidance) return [payload.guidance];
  const notice = noticeOf(event);
  return [notice?.text, notice?.detail];
}

function textOf(item: Item): string {
  if (item.kind === "event") return textOfEvent(item.event).join("\n");
  return item.kind === "note" ? item.note.text : (sourceOf(item) ?? "");
}

const matchesIn = (rows: Row[], pattern: RegExp): Match[] =>
  rows.flatMap((row) =>
    (row.kind === "run" ? row.items : [row])
      .flatMap(
        (item) =>
          textOf(item)
            .match(pattern)
            ?.map(() => item) ?? [],
      )
      .map((item, nth) => ({ row, item, nth })),
  );

/** Where the pattern is on the screen, also across colours and emphasis. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement?.closest(".visually-hidden")) continue;
    nodes.push({ node, start: text.length });
    text += node.textContent;
  }
  return [...text.matchAll(pattern)].slice(0, 500).flatMap(({ index, 0: { length } }) => {
    const first = nodes.findLast(({ start }) => start <= index);
    const last = nodes.findLast(({ start }) => start < index + length);
    if (!first || !last) return [];
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + length - last.start);
    return range;
  });
}

function mark(name: string, ranges: Range[]): void {
  // Firefox has these from version 140. Before that, a match is only brought into sight.
  if ("highlights" in CSS) CSS.highlights.set(name, new Highlight(...ranges));
}

/** Scrolls each box round a range, from the inside out, so that the range is in its middle. */
function centre(range: Range, outermost: Element): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    const left = inner.right > outer.right || inner.left < outer.left ? inner.left - outer.left : 0;
    box.scrollBy(left, inner.top - outer.top - outer.height / 2);
    if (box === outermost) return;
  }
}

interface Props {
  rows: Row[];
  scroller: RefObject<HTMLElement | null>;
  /** Scrolls to a row, which may not exist yet. Gives the selector of its element. */
  reveal: (row: Row) => string;
}

export function FindBar({ rows, scroller, reveal }: Props) {
  const { session } = useSession();
  const asked = useStore(session.search);
  const field = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState<Match>();
  const { isLoading } = useRequest(() => attempt(() => session.loadAll()), []);
  useLayoutEffect(() => {
    if (asked?.text) setQuery(asked.text);
    field.current?.focus();
    field.current?.select();
  }, [asked]);

  const pattern = useMemo(() => query && new RegExp(literalRegExp(query), "gi"), [query]);
  const matches = useMemo(
    () => (pattern ? matchesIn(rows, pattern) : []),
    [pattern, rows.length, session.state.turn?.turnId],
  );
  const index = matches.findIndex(({ row, nth }) => row === chosen?.row && nth === chosen.nth);
  const start = (query === asked?.text && asked.seq) || Infinity;
  const current = matches[index] ?? matches.findLast(({ item }) => item.seq <= start);
  if (current && index < 0) setChosen(current);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !current || !pattern) return undefined;
    session.isFollowing.set(false);
    forcedOpen.set([current.row, current.item]);
    const selector = reveal(current.row);
    const listening = new AbortController();
    let isSettled = false;
    // Rows come, open and are measured over several frames, and each time the match may move.
    const show = () => {
      const row = box.querySelector(selector);
      const ranges = row ? rangesIn(row, pattern) : [];
      const range = ranges[Math.min(current.nth, ranges.length - 1)];
      mark("match", rangesIn(box, pattern));
      mark("current-match", range ? [range] : []);
      if (range && !isSettled) centre(range, box);
    };
    const changes = new MutationObserver(show);
    changes.observe(box, { childList: true, subtree: true, attributeFilter: ["style"] });
    for (const type of ["wheel", "pointerdown", "keydown"])
      box.addEventListener(type, () => (isSettled = true), listening);
    const stop = session.isFollowing.subscribe((isOn) => (isSettled ||= isOn));
    show();
    return () => {
      changes.disconnect();
      listening.abort();
      stop();
      forcedOpen.set([]);
      for (const name of ["match", "current-match"]) mark(name, []);
    };
  }, [current?.row, current?.nth, pattern, isLoading]);

  const step = (by: number) => setChosen(matches.at((index + by) % matches.length));
  function close() {
    session.search.set(undefined);
    session.focusComposer();
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter" && event.target === field.current) step(event.shiftKey ? 1 : -1);
  }
  const standing = current
    ? texts.position({ number: index + 1, count: matches.length })
    : query && (isLoading ? texts.searching() : texts.noMatch());
  return (
    <div class="find-bar row" role="search" onKeyDown={onKeyDown}>
      <Icon name="search" />
      <input
        ref={field}
        class="grow"
        type="text"
        aria-label={titles.find()}
        placeholder={titles.find()}
        value={query}
        onInput={({ currentTarget }) => {
          setQuery(currentTarget.value);
          setChosen(undefined);
        }}
      />
      <span class="faint small" role="status">
        {standing}
      </span>
      <IconButton
        small
        icon="arrowUp"
        label={texts.earlier()}
        disabled={!current}
        onClick={() => step(-1)}
      />
      <IconButton
        small
        icon="arrowDown"
        label={texts.later()}
        disabled={!current}
        onClick={() => step(1)}
      />
      <IconButton small icon="close" label={texts.closeFind()} onClick={close} />
    </div>
  );
}
