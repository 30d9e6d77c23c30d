import { Lexer, type Token } from "marked";

/** A browser lays a paragraph out as a whole, so one that is longer than this is shown in pieces. */
const MAX_PIECE_LENGTH = 4000;
/** Where a piece may end, the best first: a sentence, a word, and any whole character. */
const breaks = [/[.!?]\s+|[。！？]/g, /\s+/g, /(?=[^\uDC00-\uDFFF])/g];

/** Part of a very long paragraph. Its text is read only when it is drawn. */
export interface Piece {
  type: "piece";
  raw: string;
  read(): Token[];
}

/** Whether a cut after `text` would split code, emphasis or a link. */
const leavesMarkupOpen = (text: string) =>
  /`|\*\*|\[[^\]]*(\]\([^)]*)?$/.test(text.replaceAll(/`[^`]*`|\*\*.*?\*\*/gs, ""));

function firstPieceOf(text: string): string {
  const [start, room] = [MAX_PIECE_LENGTH / 2, text.slice(0, MAX_PIECE_LENGTH)];
  if (room === text) return text;
  const candidates = breaks.flatMap((pattern) => {
    const cuts: string[] = [];
    for (const { index, 0: gap } of room.slice(start).matchAll(pattern))
      if (cuts.push(room.slice(0, start + index + gap.length)) === 4) break;
    return cuts;
  });
  return candidates.find((piece) => !leavesMarkupOpen(piece)) ?? candidates[0] ?? room;
}

/** More text at the end changes only the last piece. `known` are those of an earlier text. */
function piecesOf(text: string, known: string[]): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest;) {
    const before = pieces.length < known.length - 1 ? known[pieces.length] : undefined;
    const piece = before && rest.startsWith(before) ? before : firstPieceOf(rest);
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}

/** Reads Markdown's blocks. Give it a text again as that grows. */
export function blockReader(): (source: string) => Token[] {
  let known: string[] = [];
  class PieceLexer extends Lexer {
    override inlineTokens(text: string, tokens: Token[] = []): Token[] {
      if (text.length <= MAX_PIECE_LENGTH) return super.inlineTokens(text, tokens);
      known = piecesOf(text, known);
      for (const raw of known)
        tokens.push({ type: "piece", raw, read: () => super.inlineTokens(raw) } satisfies Piece);
      return tokens;
    }
  }
  return (source) => new PieceLexer().lex(source).filter(({ type }) => type !== "space");
}
