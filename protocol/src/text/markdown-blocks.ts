import { Lexer, type Token } from "marked";

const blocksOf = (tokens: Token[]) => tokens.filter(({ type }) => type !== "space");

/** Markdown's blocks. Of a text that grows, the finished ones are read once and keep their identity. */
export class BlockStream {
  private source = "";
  private settled: Token[] = [];

  /** `isGrowing` is false for a whole text, where a link may be defined after its use. */
  read(text: string, isGrowing: boolean): Token[] {
    const source = text.replaceAll(/\r\n?/g, "\n");
    try {
      return isGrowing ? this.extend(source) : this.finish(source);
    } catch {
      // Such as quotes that nest deeper than the stack.
      return [{ type: "html", block: true, raw: source, text: source }];
    }
  }

  private extend(source: string): Token[] {
    if (!source.startsWith(this.source)) [this.source, this.settled] = ["", []];
    const open = blocksOf(Lexer.lex(source.slice(this.source.length)));
    // The last block may yet turn out to continue the one before it, as `2` may become `2.`.
    for (let first = open[0]; first && open.length > 2; first = open[0]) {
      const raw = first.raw.trimEnd();
      const start = source.indexOf(raw, this.source.length);
      if (start < 0) break;
      this.source = source.slice(0, source.indexOf("\n", start + raw.length) + 1);
      this.settled.push(...open.splice(0, 1));
    }
    return [...this.settled, ...open];
  }

  private finish(source: string): Token[] {
    const definesLinks = /^ {0,3}\[[^\]\n]+\]:/m.test(source);
    return this.source && !definesLinks ? this.extend(source) : blocksOf(Lexer.lex(source));
  }
}
