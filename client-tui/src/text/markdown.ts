import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { BlockStream } from "#protocol/text/markdown-blocks";
import { highlighter } from "./highlight.ts";
import { type Line, type Style, faint, hang, muted, restyle, span, wrap } from "./styled.ts";
import { table } from "./table.ts";

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0" };

function inline(tokens: Token[], style: Style = {}): Line {
  return (tokens as MarkedToken[]).flatMap((token): Line => {
    switch (token.type) {
      case "strong":
        // In a coding tool `__init__.py` is a name, not emphasis.
        if (/^__\w+__$/.test(token.raw)) return [span(token.raw, style)];
        return inline(token.tokens, { ...style, bold: true });
      case "em":
        return inline(token.tokens, { ...style, italic: true });
      case "del":
        if (!token.raw.startsWith("~~")) return [span(token.raw, style)];
        return inline(token.tokens, { ...style, strike: true });
      case "codespan":
        return [span(token.text, { ...style, color: "accent" })];
      case "br":
        return [span("\n")];
      case "link":
      case "image": {
        const label = inline(token.tokens, { ...style, color: "blue", underline: true });
        return token.href.endsWith(token.text) && token.raw.length <= token.href.length + 2
          ? label
          : [...label, muted(` (${token.href})`)];
      }
      case "checkbox":
        return [token.checked ? span("✓ ", { color: "success" }) : muted("○ ")];
      case "escape":
        return [span(token.text, style)];
      case "text": {
        if (token.tokens) return inline(token.tokens, style);
        const text = token.raw.replaceAll(/&(\w+);/g, (raw, name: string) =>
          Object.hasOwn(entities, name) ? (entities[name] ?? raw) : raw,
        );
        return [span(text, style)];
      }
      default:
        return [span(/^<br ?\/?>$/.test(token.raw) ? "\n" : token.raw, style)];
    }
  });
}

/** The model's own numbers, which it may refer to later. A list that repeats one number counts up from it. */
function numbersOf(items: Tokens.ListItem[]): number[] {
  const written = items.map(({ raw }) => Number.parseInt(raw, 10));
  return new Set(written).size > 1 ? written : written.map((number, index) => number + index);
}

function list({ items, ordered, loose }: Tokens.List, width: number): Line[] {
  const numbers = ordered ? numbersOf(items) : [];
  const markerWidth = numbers.reduce((widest, number) => Math.max(widest, `${number}. `.length), 2);
  return items.flatMap((item, index) => {
    const marker = (ordered ? `${numbers[index]}. ` : "• ").padStart(markerWidth);
    const [box, ...rest] = item.tokens;
    const hasBox = box?.type === "checkbox";
    const rows = blocks(hasBox ? rest : item.tokens, width - markerWidth, loose);
    return [
      ...(loose && index > 0 ? [[]] : []),
      ...hang(hasBox ? inline([box]) : [muted(marker)], rows.length > 0 ? rows : [[]]),
    ];
  });
}

const languageOf = (code: Tokens.Code) => code.lang?.split(/\s/, 1)[0];

function block(token: MarkedToken, width: number): Line[] {
  switch (token.type) {
    case "heading":
      return wrap(
        inline(token.tokens, { bold: true, color: token.depth <= 2 ? "accent" : undefined }),
        width,
      );
    case "paragraph":
      return wrap(inline(token.tokens), width);
    case "text":
      return wrap(inline([token]), width);
    case "code":
      return highlighter
        .lines(token.text, languageOf(token))
        .flatMap((line) => hang([span("  ")], wrap(line, width - 2, "anywhere")));
    case "blockquote": {
      const rows = blocks(token.tokens, width - 2).map((row) => restyle(row, { italic: true }));
      return hang([faint("▎ ")], rows, [faint("▎ ")]);
    }
    case "list":
      return list(token, width);
    case "table": {
      const cells = (row: Tokens.TableCell[]) => row.map((cell) => inline(cell.tokens));
      return table(cells(token.header), token.rows.map(cells), width, token.align);
    }
    case "hr":
      return [[faint("─".repeat(Math.max(1, width)))]];
    default:
      return wrap([span(token.raw.trimEnd())], width);
  }
}

const blocks = (tokens: Token[], width: number, spaced = true): Line[] =>
  (tokens as MarkedToken[])
    .filter(({ type }) => type !== "space")
    .flatMap((token, index) => [...(spaced && index > 0 ? [[]] : []), ...block(token, width)]);

/** Markdown that is nested too deeply for the parser's stack is shown as it was written. */
function orVerbatim(source: string, width: number, render: () => Line[]): Line[] {
  try {
    return render();
  } catch (error) {
    if (error instanceof RangeError) return wrap([span(source)], width);
    throw error;
  }
}

export const markdown = (source: string, width: number): Line[] =>
  orVerbatim(source, width, () => blocks(Lexer.lex(source), width));

/** Markdown that grows at its end. Blocks that can no longer change are parsed and laid out once. */
export class MarkdownStream {
  private readonly stream = new BlockStream();
  private readonly laidOut = new WeakMap<Token, { look: string; rows: Line[] }>();

  render(text: string, width: number): Line[] {
    const look = `${width} ${highlighter.isLoaded}`;
    const rowsOf = (token: Token, index: number) => {
      const known = this.laidOut.get(token);
      if (known?.look === look) return known.rows;
      const rows = [...(index > 0 ? [[]] : []), ...block(token as MarkedToken, width)];
      this.laidOut.set(token, { look, rows });
      return rows;
    };
    return orVerbatim(text, width, () => this.stream.read(text, true).flatMap(rowsOf));
  }
}
