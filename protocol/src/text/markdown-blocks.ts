import type { Token, Tokens } from "marked";
import { blockReader } from "./lexer.ts";

/** A list that grows past this many items has its earlier ones set aside as finished. */
const MAX_OPEN_ITEMS = 20;

const isList = (token: Token | undefined): token is Tokens.List => token?.type === "list";
const isLongList = (token: Token | undefined): token is Tokens.List =>
  isList(token) && token.items.length > MAX_OPEN_ITEMS;

/** Markdown's blocks. Of a text that grows, the finished ones are read once and keep their identity. */
export class BlockStream {
  private readonly blocksOf = blockReader();
  private source = "";
  private settled: Token[] = [];
  /** The start of the list in which `source` ends. */
  private listSoFar: Tokens.List | undefined;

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
    if (!source.startsWith(this.source))
      [this.source, this.settled, this.listSoFar] = ["", [], undefined];
    const open = this.blocksOf(source.slice(this.source.length));
    // The last block may yet turn out to continue the one before it, as `2` may become `2.`.
    for (let first = open[0]; first && (open.length > 2 || isLongList(open[1])); first = open[0]) {
      if (!this.pass(source, first)) break;
      this.settled.push(this.whole(first));
      this.listSoFar = undefined;
      open.shift();
    }
    const [first, ...others] = open;
    if (!first) return [...this.settled];
    const blocks = [...this.settled, this.whole(first), ...others];
    if (isLongList(first)) {
      for (const item of first.items.slice(0, -2)) {
        if (!this.pass(source, item)) break;
        this.listSoFar = this.whole({ ...first, items: [item] }) as Tokens.List;
      }
    }
    return blocks;
  }

  private whole(token: Token): Token {
    const { listSoFar } = this;
    if (!listSoFar || !isList(token)) return token;
    return { ...listSoFar, items: [...listSoFar.items, ...token.items] };
  }

  /** Moves the end of what is finished past a token. Returns whether the token was found. */
  private pass(source: string, token: Token): boolean {
    const raw = token.raw.trimEnd();
    const start = source.indexOf(raw, this.source.length);
    if (start >= 0) this.source = source.slice(0, source.indexOf("\n", start + raw.length) + 1);
    return start >= 0;
  }

  private finish(source: string): Token[] {
    const definesLinks = /^ {0,3}\[[^\]\n]+\]:/m.test(source);
    return this.source && !definesLinks ? this.extend(source) : this.blocksOf(source);
  }
}
