// Markdown becomes elements, never HTML, so that nothing in a text can run or load.
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { memo } from "preact/compat";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { texts } from "#protocol/messages/app/content";
import { BlockStream } from "#protocol/text/markdown-blocks";
import { useApp } from "../app/index.ts";
import { FileLink, InsideLink } from "../conversation/file-link.tsx";
import { fileAt, fileNamedBy } from "../conversation/file-reference.ts";
import { Icon } from "../ui/index.ts";
import { Code } from "./code.tsx";
import type { Piece } from "#protocol/text/lexer";
import "./markdown.css";

/** A burst of streamed text is drawn over several frames, this much in each. */
const MAX_LENGTH_PER_FRAME = 2000;
/** Of a long reply or list, each run of this many blocks is laid out only while it is in sight. */
const BLOCKS_PER_PART = 40;

/** A link to the web opens outside the page. Any other address is shown as its text. */
export function ExternalLink({ href, children }: { href: string; children: ComponentChildren }) {
  const { host } = useApp();
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  function open(event: MouseEvent) {
    event.preventDefault();
    host.openLink(href);
  }
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer" onClick={open}>
      <InsideLink.Provider value>{children}</InsideLink.Provider>
    </a>
  );
}

/** The parser sees one entity at a time, and so no markup. */
const decoded = (text: string) =>
  text.replaceAll(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent,
  );

const drawAll = (tokens: Token[]) => tokens.map((token) => draw(token));

function drawTable({ header, rows }: Tokens.Table) {
  const drawRow = (cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map(({ header: isHead, align, tokens }) =>
        h(isHead ? "th" : "td", { style: { textAlign: align } }, drawAll(tokens)),
      )}
    </tr>
  );
  return (
    <div class="markdown-table" tabIndex={0}>
      <table>
        <thead>{drawRow(header)}</thead>
        <tbody>{rows.map(drawRow)}</tbody>
      </table>
    </div>
  );
}

const PieceView = memo(
  ({ piece }: { piece: Piece }) => <span class="markdown-piece">{drawAll(piece.read())}</span>,
  (before, now) => before.piece.raw === now.piece.raw,
);

const Block = memo(({ token }: { token: Token }) => <>{draw(token)}</>);
const drawBlocks = (tokens: Token[]) =>
  tokens.map((token, index) => <Block key={index} token={token} />);

interface PartProps {
  tag: "div" | "ol" | "ul";
  tokens: Token[];
  start?: number;
}

const Part = memo(
  ({ tag, tokens, start }: PartProps) =>
    h(
      tag,
      {
        class: "markdown-part",
        start,
        style: { containIntrinsicHeight: `auto ${tokens.length}lh` },
      },
      drawBlocks(tokens),
    ),
  (before, now) =>
    before.tokens.length === now.tokens.length &&
    before.tokens.every((token, index) => token === now.tokens[index]),
);

function drawInParts(tag: PartProps["tag"], tokens: Token[], start?: number) {
  const first = drawBlocks(tokens.slice(0, BLOCKS_PER_PART));
  const later = [];
  for (let at = BLOCKS_PER_PART; at < tokens.length; at += BLOCKS_PER_PART) {
    const some = tokens.slice(at, at + BLOCKS_PER_PART);
    const number = start === undefined ? undefined : start + at;
    later.push(<Part key={at} tag={tag} tokens={some} start={number} />);
  }
  return [tag === "div" ? first : h(tag, { start }, first), later];
}

function draw(given: Token): ComponentChildren {
  const token = given as MarkedToken | Piece;
  switch (token.type) {
    case "piece":
      return <PieceView piece={token} />;
    case "paragraph":
      return <p dir="auto">{drawAll(token.tokens)}</p>;
    case "heading":
      // A text's own levels have no place in the page's outline.
      return <h2 data-depth={token.depth}>{drawAll(token.tokens)}</h2>;
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, drawAll(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "list":
      return token.ordered
        ? drawInParts("ol", token.items, Number(token.start))
        : drawInParts("ul", token.items);
    case "list_item":
      return <li data-task={token.task || undefined}>{drawAll(token.tokens)}</li>;
    case "checkbox":
      return (
        <span
          class="markdown-check"
          role="img"
          aria-label={token.checked ? texts.done() : texts.notDone()}
        >
          <Icon name={token.checked ? "checkCircle" : "circle"} />
        </span>
      );
    case "table":
      return drawTable(token);
    case "code":
      return <Code code={token.text} language={token.lang?.split(/\s/, 1)[0]} />;
    case "codespan":
      return (
        <FileLink file={fileNamedBy(token.text)}>
          <code>{token.text}</code>
        </FileLink>
      );
    case "link":
      return (
        <FileLink file={fileAt(token.href)}>
          <ExternalLink href={token.href}>{drawAll(token.tokens)}</ExternalLink>
        </FileLink>
      );
    case "image":
      // To fetch it would send its address, and whatever a model put in that, to another host.
      return <ExternalLink href={token.href}>{token.text || token.href}</ExternalLink>;
    case "html":
      if (/^<br\s*\/?>$/i.test(token.raw)) return <br />;
      return token.block ? <p class="verbatim">{token.raw.trimEnd()}</p> : token.raw;
    case "text":
      return token.tokens ? drawAll(token.tokens) : decoded(token.text);
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
  }
}

/** As much of a growing text as there has been time to draw. */
function usePaced(text: string, isStreaming: boolean): string {
  const [drawn, setDrawn] = useState(isStreaming ? 0 : text.length);
  const length = Math.min(text.length, drawn + MAX_LENGTH_PER_FRAME);
  const [pace] = useState({ length, isFrameDue: false });
  pace.length = length;
  useLayoutEffect(() => {
    if (length === drawn || pace.isFrameDue) return;
    pace.isFrameDue = true;
    requestAnimationFrame(() => {
      pace.isFrameDue = false;
      setDrawn(pace.length);
    });
  }, [length, drawn]);
  return text.slice(0, length);
}

export function Markdown({ text, isStreaming = false }: { text: string; isStreaming?: boolean }) {
  const [stream] = useState(() => new BlockStream());
  const shown = usePaced(text, isStreaming);
  const isGrowing = isStreaming || shown.length < text.length;
  const blocks = useMemo(
    () => drawInParts("div", stream.read(shown, isGrowing)),
    [shown, isGrowing],
  );
  return <div class="markdown">{blocks}</div>;
}
